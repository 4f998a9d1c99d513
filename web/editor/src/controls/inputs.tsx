// Boxes for one value. What is typed counts at Enter or on leaving, and Escape drops it.
import {
  useRef,
  useState,
  type ComponentProps,
  type KeyboardEvent,
  type PointerEvent,
} from 'react';
import { messageOf } from '../document/project.ts';
import { showProblem } from '../notices.ts';
import { arrowOf, startDrag } from './drag.ts';
import {
  anyNumber,
  clamp,
  formatNumber,
  parseNumber,
  powerOfTenBelow,
  roundFor,
  type Limits,
} from './numbers.ts';

type TextInputProps = Omit<ComponentProps<'input'>, 'value' | 'onChange'> & {
  label: string;
  value: string;
  onChange: (text: string) => void;
  onDone?: () => void;
};

export function TextInput({ label, value, onChange, onDone, onKeyDown, ...rest }: TextInputProps) {
  const [typed, setTyped] = useState<string>();
  const isCancelled = useRef(false);

  const finish = (): void => {
    setTyped(undefined);
    if (typed !== undefined && typed !== value && !isCancelled.current) onChange(typed);
    isCancelled.current = false;
    onDone?.();
  };
  const handleKey = (event: KeyboardEvent<HTMLInputElement>): void => {
    if (event.key === 'Enter' || event.key === 'Escape') {
      isCancelled.current = event.key === 'Escape';
      event.currentTarget.blur();
    } else if (typed === undefined) {
      onKeyDown?.(event);
    }
  };
  return (
    <input
      aria-label={label}
      spellCheck={false}
      autoComplete="off"
      value={typed ?? value}
      data-typing={typed !== undefined || undefined}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={finish}
      onKeyDown={handleKey}
      {...rest}
    />
  );
}

interface NumberInputProps {
  label: string;
  value: number;
  onChange: (value: number) => void;
  /** Dragging stays within them. What is typed is left for the library to judge. */
  limits?: Limits;
  isWhole?: boolean;
  prefix?: string;
  unit?: string;
}

/** Drag it sideways, press the up and down arrows, or click and type. */
export function NumberInput({
  label,
  value,
  onChange,
  limits = anyNumber,
  isWhole = false,
  prefix,
  unit,
}: NumberInputProps) {
  const least = unit?.startsWith('degrees') ? 100 : 0.1;
  const step = Math.max(
    powerOfTenBelow(Math.max(Math.abs(value) || 1, least)) / 100,
    isWhole ? 0.2 : 0,
  );
  const changeBy = (amount: number, fineness: number): void =>
    onChange(clamp(roundFor(value + amount, isWhole ? 1 : fineness), limits));

  const scrub = (press: PointerEvent<HTMLInputElement>): void => {
    const input = press.currentTarget;
    if (document.activeElement === input) return;
    press.preventDefault();
    (document.activeElement as HTMLElement | null)?.blur();
    startDrag(press, {
      move: (right, _, { shiftKey, altKey }) => {
        const perPixel = step * (shiftKey ? 10 : 1) * (altKey ? 0.1 : 1);
        changeBy(right * perPixel, perPixel);
      },
      end: (hasMoved) => {
        if (!hasMoved) input.select();
        if (!hasMoved) input.focus();
      },
    });
  };
  const nudge = (event: KeyboardEvent): void => {
    const [, up = 0] = arrowOf(event) ?? [];
    if (up === 0) return;
    event.preventDefault();
    changeBy(up * (isWhole ? 1 : step * 10), step);
  };
  const accept = (text: string): void => {
    try {
      onChange(parseNumber(text));
    } catch (error) {
      showProblem(messageOf(error));
    }
  };
  return (
    <label className="number-input">
      {prefix && <span className="prefix">{prefix}</span>}
      <TextInput
        label={label}
        value={formatNumber(value)}
        inputMode="decimal"
        onChange={accept}
        onPointerDown={scrub}
        onKeyDown={nudge}
      />
      {unit && <span className="unit">{unit.replace('degrees', '°')}</span>}
    </label>
  );
}

interface VectorInputProps extends Omit<NumberInputProps, 'value' | 'onChange'> {
  value: readonly number[];
  onChange: (value: number[]) => void;
}

export function VectorInput({ label, value, onChange, ...rest }: VectorInputProps) {
  return value.map((part, i) => (
    <NumberInput
      key={i}
      {...rest}
      label={`${label} ${'xyzw'.charAt(i)}`}
      prefix={'xyzw'.charAt(i)}
      value={part}
      onChange={(changed) => onChange(value.with(i, changed))}
    />
  ));
}

/** A value, or a value and what to show for it. */
export type Option<Value> = Value | readonly [value: Value, text: string];

interface SelectProps<Value> {
  label: string;
  value: Value;
  options: readonly Option<Value>[];
  onChange: (value: Value) => void;
}

export function Select<Value extends string>({
  label,
  value,
  options,
  onChange,
}: SelectProps<Value>) {
  const pairs = options.map((option) => (typeof option === 'string' ? [option, option] : option));
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.target.value as Value)}
    >
      {pairs.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

interface CheckboxProps {
  label: string;
  value: boolean;
  onChange: (value: boolean) => void;
}

export function Checkbox({ label, value, onChange }: CheckboxProps) {
  return (
    <input
      type="checkbox"
      aria-label={label}
      checked={value}
      onChange={(event) => onChange(event.target.checked)}
    />
  );
}
