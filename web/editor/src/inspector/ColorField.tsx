// A colour in any of its four modes. Where there can be a gradient, there can be a palette.
import type { SchemaField } from 'favilla';
import { useState } from 'react';
import { MenuItem } from '../controls/buttons.tsx';
import { ColorInput } from '../controls/ColorInput.tsx';
import { rampBackground } from '../controls/colors.ts';
import { GradientEditor } from '../controls/GradientEditor.tsx';
import { Checkbox, Select } from '../controls/inputs.tsx';
import { anyNumber } from '../controls/numbers.ts';
import { asObject, asString, isObject, type Json, type JsonObject } from '../document/json.ts';
import { rampOfSlot } from '../document/palettes.ts';
import { namesIn, type Project } from '../document/project.ts';
import { initialValue } from '../document/schema.ts';
import { setValue, useProject } from '../document/store.ts';
import {
  flatKeys,
  modeOf,
  putTogether,
  rampFrom,
  takeApart,
  type Color,
  type Conversions,
  type Ramp,
  type Varying,
} from '../document/values.ts';
import { KeysButton } from './KeysButton.tsx';
import { axisOf, ModeMenu, Multiplier } from './ModeMenu.tsx';
import { NumberField } from './NumberField.tsx';
import { PartRow, Row } from './Row.tsx';
import type { Slot } from './slot.ts';

function rampOf(project: Project, end: Json): Ramp {
  if (!isObject(end)) return { keys: flatKeys(end as Color), blend: 'linear' };
  const slot = asString(end.palette);
  return slot === undefined ? rampFrom(end.gradient, end.blend) : rampOfSlot(project, slot);
}

function conversionsFor(project: Project): Conversions {
  return {
    toConstant: (end) => rampOf(project, end).keys[0]?.[1] ?? end,
    toKeyed: (end) => (isObject(end) ? end : { gradient: flatKeys(end) }),
  };
}

interface RampEndProps {
  label: string;
  field: SchemaField;
  axis: string;
  end: Json;
  onChange: (end: JsonObject) => void;
}

/** The gradient or the palette, and where it is read. */
function RampEnd({ label, field, axis, end, onChange }: RampEndProps) {
  const project = useProject();
  const ramp = rampOf(project, end);
  const { palette, at } = asObject(end);
  const slots = namesIn(project.effect, 'palettes');
  const setRamp = ({ keys, blend }: Ramp): void => onChange({ gradient: keys, blend, at });
  const setAt = (value?: Json): void =>
    onChange({ ...asObject(conversionsFor(project).toKeyed(end)), at: value });
  const atField: SchemaField = { ...field, ...anyNumber, type: 'number' };
  return (
    <div className="ramp-end">
      {slots.length > 0 && (
        <PartRow label={label}>
          <Select
            label={label}
            value={asString(palette) ?? ''}
            options={[
              ['', 'Its own gradient'],
              ...slots.map((slot) => [slot, `Palette ${slot}`] as const),
            ]}
            onChange={(slot) => (slot ? onChange({ palette: slot, at }) : setRamp(ramp))}
          />
        </PartRow>
      )}
      {palette === undefined && <GradientEditor label={label} ramp={ramp} onChange={setRamp} />}
      {at === undefined ? (
        <PartRow label="Read at">
          <Checkbox label="Read at" value={false} onChange={() => setAt(0.5)} />
          <span className="note">runs over {axis}</span>
        </PartRow>
      ) : (
        <NumberField label="Read at" field={atField} value={at} onChange={setAt}>
          {({ controls, menu, below }) => (
            <>
              <PartRow label="Read at" menu={menu}>
                <Checkbox label="Read at" value onChange={() => setAt()} />
                {controls}
              </PartRow>
              {below}
            </>
          )}
        </NumberField>
      )}
    </div>
  );
}

export function ColorField({ slot }: { slot: Slot }) {
  const { field, place, label } = slot;
  const project = useProject();
  const [isOpen, setOpen] = useState(false);
  const color = takeApart(slot.value ?? initialValue(field));
  const { ends, options } = color;
  const isKeyed = ends.some(isObject);
  const nameOf = (i: number): string => (ends.length > 1 ? `${label} ${i ? 'max' : 'min'}` : label);

  const setEnd = (i: number, end: Json): void =>
    void setValue(place, putTogether({ ...color, ends: ends.with(i, end) }));
  const setMode = (changed: Varying): void => {
    setValue(place, putTogether(changed));
    setOpen(changed.ends.some(isObject));
  };
  const menu = (
    <ModeMenu
      label={label}
      field={field}
      value={color}
      words={['colour', 'gradient']}
      conversions={conversionsFor(project)}
      onChange={setMode}
    >
      {namesIn(project.effect, 'palettes').map((palette) => (
        <MenuItem key={palette} onSelect={() => setMode({ ...color, ends: [{ palette }] })}>
          Palette {palette}
        </MenuItem>
      ))}
      {ends.length > 1 && (
        <MenuItem
          isChosen={options.per_channel === true}
          onSelect={() =>
            setMode({ ends, options: { ...options, per_channel: !options.per_channel } })
          }
        >
          Pick each channel on its own
        </MenuItem>
      )}
    </ModeMenu>
  );
  const below = ends.map((end, i) => (
    <RampEnd
      key={i}
      label={modeOf(color) === 'keyed' ? 'From' : i ? 'Max' : 'Min'}
      field={field}
      axis={axisOf(field, color)}
      end={end}
      onChange={(changed) => setEnd(i, changed)}
    />
  ));
  return (
    <Row slot={slot} menu={menu} below={isKeyed && isOpen && below}>
      {isKeyed ? (
        <KeysButton label={`${label} gradient`} isOpen={isOpen} setOpen={setOpen}>
          {ends.map((end, i) => (
            <span
              key={i}
              className="ramp"
              style={{ background: rampBackground(rampOf(project, end)) }}
            >
              {asString(asObject(end).palette) && <span>{asString(asObject(end).palette)}</span>}
            </span>
          ))}
        </KeysButton>
      ) : (
        ends.map((end, i) => (
          <ColorInput
            key={i}
            label={nameOf(i)}
            value={end as Color}
            onChange={(picked) => setEnd(i, picked)}
          />
        ))
      )}
      <Multiplier value={color} />
    </Row>
  );
}
