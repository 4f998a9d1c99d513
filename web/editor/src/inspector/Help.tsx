// The foot of the inspector, which explains the field under the pointer or the keyboard.
import type { SchemaField } from 'favilla';
import { create } from 'zustand';
import { formatNumber } from '../controls/numbers.ts';
import { Prose } from '../controls/Prose.tsx';
import { describePlace } from '../document/json.ts';
import { initialValue } from '../document/schema.ts';
import type { Slot } from './slot.ts';

/** Limits past this are there for safety, and of no interest. */
const FAR = 1e6;

const useExplained = create<{ slot?: Slot }>(() => ({}));

/** Props for the element that a field is shown in. */
export function explains(slot: Slot) {
  const explain = (): void => useExplained.setState({ slot });
  return { onPointerEnter: explain, onFocusCapture: explain };
}

function factsOf(field: SchemaField): string[] {
  if (!['integer', 'real', 'number', 'vector'].includes(field.type)) return [];
  const [min, max] = [field.min, field.max].map(formatNumber);
  const range =
    field.max < FAR ? `${min ?? ''} to ${max ?? ''}` : field.min === 0 && 'not negative';
  const hasDefault = !field.isOptional && !field.isRequired;
  const initial = hasDefault && `default ${JSON.stringify(initialValue(field))}`;
  return [field.unit, range, initial].filter((fact) => typeof fact === 'string');
}

export function forgetHelp(): void {
  useExplained.setState({ slot: undefined });
}

export function Help() {
  const { slot } = useExplained();
  return (
    <footer className="help" aria-label="Help">
      {slot ? (
        <>
          <p className="facts">
            <code>{describePlace(slot.place.length > 2 ? slot.place.slice(2) : slot.place)}</code>
            <span>{factsOf(slot.field).join(' · ')}</span>
          </p>
          <p>
            <Prose text={slot.field.help} />
          </p>
        </>
      ) : (
        <p>
          Point at a field to read about it. Drag a number sideways to change it, or click it to
          type.
        </p>
      )}
    </footer>
  );
}
