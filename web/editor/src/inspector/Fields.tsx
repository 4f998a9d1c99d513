// Shows any field of the schema, and so any that is added to it.
import { X } from 'lucide-react';
import { useState } from 'react';
import { IconButton } from '../controls/buttons.tsx';
import { ColorInput } from '../controls/ColorInput.tsx';
import { toLinear } from '../controls/colors.ts';
import { Checkbox } from '../controls/inputs.tsx';
import { asList, describePlace } from '../document/json.ts';
import { initialValue } from '../document/schema.ts';
import { firstValue } from '../document/starters.ts';
import { setValue } from '../document/store.ts';
import { isColor } from '../document/values.ts';
import { useView } from '../view.ts';
import { AddButton } from './AddButton.tsx';
import { ColorField } from './ColorField.tsx';
import { FileField } from './FileField.tsx';
import { explains } from './Help.tsx';
import { NumberField } from './NumberField.tsx';
import { PaletteField } from './PaletteField.tsx';
import { PlainControls } from './PlainField.tsx';
import { isRare } from './rare.ts';
import { Row } from './Row.tsx';
import { MoreButton, Section, setSectionOpen } from './Section.tsx';
import type { Slot } from './slot.ts';
import {
  isCalled,
  isCollection,
  isGroup,
  isSwitchedOff,
  mentions,
  slotsIn,
  summaryOf,
} from './slots.ts';

/** A list can have tens of thousands of items. */
const ITEMS_AT_A_TIME = 50;

/** Sections that start open even if nothing in them is given. */
const ALWAYS_WANTED = ['spawn', 'start', 'render'];

export interface Filter {
  /** In lower case. */
  words: string;
  isChangedOnly: boolean;
  showsRare?: boolean;
}

interface FieldProps {
  slot: Slot;
  filter: Filter;
}

/** Gives an optional field, or leaves it out. */
function Switch({ slot, onGiven }: { slot: Slot; onGiven?: () => void }) {
  const toggle = (isOn: boolean): void => {
    setValue(slot.place, isOn ? firstValue(slot.field) : undefined);
    if (isOn) onGiven?.();
  };
  return (
    slot.field.isOptional && (
      <Checkbox label={`Use ${slot.label}`} value={slot.value !== undefined} onChange={toggle} />
    )
  );
}

function Group({ slot, filter }: FieldProps) {
  const { place, label, value, isItem } = slot;
  const name = describePlace(place.slice(place.length > 2 ? 2 : 0));
  const open = (): void => setSectionOpen(name, true);
  const tools = (
    <>
      {!isItem && <Switch slot={slot} onGiven={open} />}
      {isCollection(slot) && <AddButton slot={slot} onAdded={open} />}
      {isItem && (
        <IconButton icon={X} label={`Remove ${label}`} onClick={() => setValue(place, undefined)} />
      )}
    </>
  );
  const slots = slotsIn(slot);
  const isFiltered = filter.words !== '' || filter.isChangedOnly;
  const showsRare = useView((view) => view.openSections[`${name} more`] ?? false) || isFiltered;
  const rareCount = slots.filter((inner) => isRare(inner) && inner.value === undefined).length;
  const words = isCalled(slot, filter.words) ? '' : filter.words;
  return (
    <Section
      name={name}
      title={label}
      summary={summaryOf(slot)}
      isGiven={value !== undefined}
      startsOpen={value !== undefined || ALWAYS_WANTED.includes(name)}
      isForcedOpen={filter.words !== ''}
      tools={tools}
      {...explains(slot)}
    >
      <Fields slots={slots} filter={{ ...filter, words, showsRare }} />
      {rareCount > 0 && !isFiltered && (
        <MoreButton name={`${name} more`} count={rareCount} isOpen={showsRare} />
      )}
    </Section>
  );
}

function Value({ slot }: { slot: Slot }) {
  const { field, place, label } = slot;
  const value = slot.value ?? initialValue(field);
  if (isSwitchedOff(slot))
    return (
      <Row slot={slot}>
        <Switch slot={slot} />
        <span className="note">not given</span>
      </Row>
    );
  if (field.type === 'file' || field.type === 'textures') return <FileField slot={slot} />;
  if (field.type === 'palettes') return <PaletteField slot={slot} />;
  if (field.type === 'color' || (field.type === 'channels' && isColor(value)))
    return <ColorField slot={slot} />;
  if (field.type === 'number' || field.type === 'channels') {
    return (
      <NumberField
        label={label}
        field={field}
        value={value}
        onChange={(changed) => setValue(place, changed)}
      >
        {({ controls, menu, below }) => (
          <Row slot={slot} menu={menu} below={below}>
            <Switch slot={slot} />
            {controls}
          </Row>
        )}
      </NumberField>
    );
  }
  // The library keeps a uniform's colour as four numbers.
  const numbers = asList(value) as number[];
  const [, , , alpha = Infinity] = numbers;
  const mayBeColor = field.type === 'uniforms' && alpha <= 1 && Math.min(...numbers) >= 0;
  const swatch = mayBeColor && (
    <ColorInput
      label={`${label} as a colour`}
      value={numbers}
      onChange={(color) => setValue(place, toLinear(color))}
    />
  );
  return (
    <Row slot={slot} menu={swatch}>
      {field.type !== 'bool' && <Switch slot={slot} />}
      <PlainControls slot={slot} />
    </Row>
  );
}

function Field({ slot, filter }: FieldProps) {
  // A value that is dragged through its default must not vanish from under the pointer.
  const [wasGiven, setWasGiven] = useState(false);
  if (slot.value !== undefined && !wasGiven) setWasGiven(true);
  if (!wasGiven && (filter.isChangedOnly || (isRare(slot) && !filter.showsRare))) return null;
  if (filter.words !== '' && !mentions(slot, filter.words)) return null;
  return isGroup(slot) ? <Group slot={slot} filter={filter} /> : <Value slot={slot} />;
}

export function Fields({ slots, filter }: { slots: Slot[]; filter: Filter }) {
  const [shown, setShown] = useState(ITEMS_AT_A_TIME);
  return (
    <>
      {slots.slice(0, shown).map((slot) => (
        <Field key={slot.place.at(-1)} slot={slot} filter={filter} />
      ))}
      {slots.length > shown && (
        <button
          type="button"
          className="text-button"
          onClick={() => setShown(shown + ITEMS_AT_A_TIME)}
        >
          Show more of the {slots.length}
        </button>
      )}
    </>
  );
}
