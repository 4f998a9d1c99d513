import { Popover } from 'radix-ui';
import { useState } from 'react';
import { HexAlphaColorPicker, HexColorPicker } from 'react-colorful';
import { flatKeys, type Color } from '../document/values.ts';
import { showProblem } from '../notices.ts';
import { fromPicked, rampBackground, toPicked } from './colors.ts';
import { NumberInput, TextInput } from './inputs.tsx';
import { anyNumber } from './numbers.ts';

interface ColorInputProps {
  label: string;
  value: Color;
  hasAlpha?: boolean;
  onChange: (value: Color) => void;
}

/** A swatch that opens a picker. */
export function ColorInput({ label, value, hasAlpha = true, onChange }: ColorInputProps) {
  // While the picker is open, a darker pick must not lower the factor and move the picker.
  const [heldIntensity, setHeldIntensity] = useState(1);
  const { hex, intensity } = toPicked(value, heldIntensity);
  const shortHex = hex.replace(/(?<=^.{7})ff$/, '');
  const Picker = hasAlpha ? HexAlphaColorPicker : HexColorPicker;
  const setHex = (picked: string): void => {
    onChange(fromPicked({ hex: picked, intensity }));
  };
  const setIntensity = (factor: number): void => {
    setHeldIntensity(Math.max(factor, 1));
    onChange(fromPicked({ hex, intensity: factor }));
  };
  const acceptTyped = (text: string): void => {
    const digits = /^#?([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.exec(text.trim())?.[1];
    if (digits === undefined) showProblem(`"${text}" is not a colour such as #ff8800.`);
    else setHex(`#${digits.length > 4 ? digits : digits.replace(/./g, '$&$&')}`);
  };
  return (
    <Popover.Root onOpenChange={(isOpen) => setHeldIntensity(isOpen ? intensity : 1)}>
      <Popover.Trigger
        className="swatch"
        aria-label={label}
        style={{ background: rampBackground({ keys: flatKeys(value), blend: 'srgb' }) }}
      >
        {intensity > 1 && <span>HDR</span>}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content className="popover color-picker" sideOffset={6} collisionPadding={8}>
          <Picker color={shortHex} onChange={setHex} />
          <div className="tools">
            <TextInput label="Hex" value={shortHex} onChange={acceptTyped} />
            <NumberInput
              label="Intensity"
              prefix="×"
              value={intensity}
              limits={{ ...anyNumber, min: 1 }}
              onChange={setIntensity}
            />
          </div>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
