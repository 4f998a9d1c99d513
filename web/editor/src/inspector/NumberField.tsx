// A number in any of its four modes.
import type { SchemaField } from 'favilla';
import { useState, type ReactNode } from 'react';
import { CurveEditor, CurveThumbnail } from '../controls/CurveEditor.tsx';
import { NumberInput } from '../controls/inputs.tsx';
import { anyNumber, formatNumber } from '../controls/numbers.ts';
import { isObject, type Json } from '../document/json.ts';
import {
  curveOf,
  numberConversions,
  putTogether,
  takeApart,
  type Curve,
  type Varying,
} from '../document/values.ts';
import { KeysButton } from './KeysButton.tsx';
import { axisOf, ModeMenu, Multiplier } from './ModeMenu.tsx';

interface Parts {
  controls: ReactNode;
  menu: ReactNode;
  below: ReactNode;
}

interface NumberFieldProps {
  label: string;
  field: SchemaField;
  value: Json;
  onChange: (value: Json) => void;
  /** Lays the parts out. */
  children: (parts: Parts) => ReactNode;
}

function extentOf(curves: Curve[]): string {
  const values = curves.flat().map(([, value]) => value);
  return [...new Set([Math.min(...values), Math.max(...values)])].map(formatNumber).join(' – ');
}

export function NumberField({ label, field, value, onChange, children }: NumberFieldProps) {
  const [isOpen, setOpen] = useState(false);
  const number = takeApart(value);
  const { ends } = number;
  const isKeyed = ends.some(isObject);
  const curves = ends.map(curveOf);
  // The range of any other kind of field is that of its length.
  const limits = field.type === 'number' ? field : anyNumber;
  const unit = field.unit ?? undefined;

  const setEnds = (changed: Json[]): void => onChange(putTogether({ ...number, ends: changed }));
  const setMode = (changed: Varying): void => {
    onChange(putTogether(changed));
    setOpen(changed.ends.some(isObject));
  };
  const constants = ends.map((end, i) => (
    <NumberInput
      key={i}
      label={ends.length > 1 ? `${label} ${i ? 'max' : 'min'}` : label}
      value={Number(end)}
      limits={limits}
      unit={unit}
      onChange={(changed) => setEnds(ends.with(i, changed))}
    />
  ));
  const thumbnail = (
    <KeysButton label={`${label} curve`} isOpen={isOpen} setOpen={setOpen}>
      <CurveThumbnail curves={curves} limits={limits} />
      <span className="extent">{extentOf(curves)}</span>
    </KeysButton>
  );
  return children({
    controls: (
      <>
        {isKeyed ? thumbnail : constants}
        <Multiplier value={number} />
      </>
    ),
    menu: (
      <ModeMenu
        label={label}
        field={field}
        value={number}
        words={['constant', 'curve']}
        conversions={numberConversions}
        onChange={setMode}
      />
    ),
    below: isKeyed && isOpen && (
      <CurveEditor
        label={label}
        curves={curves}
        limits={limits}
        axis={axisOf(field, number)}
        onChange={(changed) => setEnds(changed.map((curve) => ({ curve })))}
      />
    ),
  });
}
