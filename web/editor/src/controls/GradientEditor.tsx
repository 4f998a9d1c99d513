// A bar of colour with a stop under it for each key.
import { Plus, Trash2 } from 'lucide-react';
import { useState, type KeyboardEvent, type MouseEvent, type PointerEvent } from 'react';
import type { GradientKey, Ramp } from '../document/values.ts';
import { IconButton } from './buttons.tsx';
import { ColorInput } from './ColorInput.tsx';
import { between, opaqueHex, rampBackground } from './colors.ts';
import { roomOf, timesOf } from './curves.ts';
import { arrowOf, startDrag } from './drag.ts';
import { NumberInput, Select } from './inputs.tsx';
import { anyNumber, clamp, roundFor } from './numbers.ts';
import { useWidth } from './useWidth.ts';

const blends = [
  ['linear', 'Linear'],
  ['srgb', 'sRGB'],
  ['oklab', 'Oklab'],
] as const;

interface GradientEditorProps {
  label: string;
  ramp: Ramp;
  hasAlpha?: boolean;
  onChange: (ramp: Ramp) => void;
}

export function GradientEditor({ label, ramp, hasAlpha, onChange }: GradientEditorProps) {
  const [ref, width] = useWidth();
  const [chosen, setChosen] = useState(0);
  const { keys } = ramp;
  const index = Math.min(chosen, keys.length - 1);
  const [time, color] = keys[index] ?? [0, '#ffffff'];
  const times = timesOf(keys);
  const span = times.max - times.min;

  const setKeys = (changed: readonly GradientKey[]): void => {
    onChange({ ...ramp, keys: changed });
  };
  const moveKey = (at: number, wanted: number): void => {
    const moved = clamp(roundFor(wanted, span / 100), roomOf(keys, at, times));
    setKeys(keys.with(at, [moved, keys[at]?.[1] ?? color]));
  };
  const dragKey = (press: PointerEvent, at: number, from: number): void => {
    setChosen(at);
    startDrag(press, {
      move: (right) => moveKey(at, from + (right / width) * span),
    });
  };
  const addKey = (wanted: number): void => {
    const at = keys.findLastIndex(([other]) => other <= wanted) + 1;
    const [fromTime, from] = keys[Math.max(at - 1, 0)] ?? [time, color];
    const [toTime, to] = keys[at] ?? [fromTime, from];
    const share = toTime > fromTime ? (wanted - fromTime) / (toTime - fromTime) : 0;
    const added = clamp(roundFor(wanted, span / 100), {
      min: at > 0 ? fromTime : times.min,
      max: keys[at]?.[0] ?? times.max,
    });
    setKeys(keys.toSpliced(at, 0, [added, between(from, to, share)]));
    setChosen(at);
  };
  const addKeyAtPointer = ({ clientX, currentTarget }: MouseEvent): void =>
    addKey(times.min + ((clientX - currentTarget.getBoundingClientRect().left) / width) * span);
  const removeKey = (): void => {
    if (keys.length > 1) setKeys(keys.toSpliced(index, 1));
  };
  const handleKeyboard = (event: KeyboardEvent): void => {
    const [right = 0] = arrowOf(event) ?? [];
    if (right !== 0) moveKey(index, time + (right * span) / 100);
    else if (event.key === 'Delete' || event.key === 'Backspace') removeKey();
    else return;
    event.preventDefault();
  };

  const [neighbourTime] = keys[index + 1] ?? keys[index - 1] ?? [1];
  return (
    <div className="keys-editor" role="group" aria-label={`${label} gradient`}>
      <div className="gradient">
        <div
          ref={ref}
          className="bar"
          title="Click to add a key"
          style={{ background: rampBackground(ramp) }}
          onClick={addKeyAtPointer}
        />
        {keys.map(([keyTime, keyColor], at) => (
          <button
            key={at}
            type="button"
            className="stop"
            aria-label={`Key ${at + 1}`}
            aria-pressed={at === index}
            style={{
              left: `${(100 * (keyTime - times.min)) / span}%`,
              background: opaqueHex(keyColor),
            }}
            onFocus={() => setChosen(at)}
            onPointerDown={(press) => dragKey(press, at, keyTime)}
            onKeyDown={handleKeyboard}
          />
        ))}
      </div>
      <div className="tools">
        <ColorInput
          label="Key colour"
          value={color}
          hasAlpha={hasAlpha}
          onChange={(picked) => setKeys(keys.with(index, [time, picked]))}
        />
        <NumberInput
          label="Key time"
          prefix="t"
          value={time}
          onChange={(typed) =>
            setKeys(keys.with(index, [clamp(typed, roomOf(keys, index, anyNumber)), color]))
          }
        />
        <Select
          label="Blend in"
          value={ramp.blend}
          options={blends}
          onChange={(blend) => {
            onChange({ keys, blend });
          }}
        />
        <IconButton
          icon={Plus}
          label="Add key"
          onClick={() => addKey((time + neighbourTime) / 2)}
        />
        <IconButton
          icon={Trash2}
          label="Remove key"
          disabled={keys.length < 2}
          onClick={removeKey}
        />
      </div>
    </div>
  );
}
