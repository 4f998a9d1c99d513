// The button that adds to a list or to a set of names.
import type { SchemaField, SchemaRecord } from 'favilla';
import { Plus } from 'lucide-react';
import { IconButton, Menu, MenuItem } from '../controls/buttons.tsx';
import { titleOf } from '../controls/Prose.tsx';
import { addMember } from '../document/edits.ts';
import { asList, type Json, type JsonObject } from '../document/json.ts';
import { namesIn } from '../document/project.ts';
import { namespaceOf } from '../document/references.ts';
import { typeField } from '../document/schema.ts';
import { newItem } from '../document/starters.ts';
import { currentEffect, setValue } from '../document/store.ts';
import { showProblem } from '../notices.ts';
import type { Slot } from './slot.ts';

/** What there is to choose from, for the sets of names that hold more than one kind of thing. */
const kinds: Partial<Record<SchemaField['type'], Record<string, Json | undefined>>> = {
  channels: { Number: undefined, Colour: '#ff8800' },
  uniforms: {
    Number: undefined,
    'Two numbers': [0, 0],
    'Three numbers': [0, 0, 0],
    Colour: '#ffffff',
  },
};

function isListField({ type }: SchemaField): boolean {
  return type === 'list' || type === 'vectors' || type === 'colors';
}

function choicesOf(field: SchemaField): Record<string, Json | undefined> | undefined {
  const decider = field.record && typeField(field.record);
  if (!decider) return kinds[field.type];
  return Object.fromEntries(
    decider.keywords.map((type) => [titleOf(type), { [decider.name]: type }]),
  );
}

/** An emitter cannot be its own child, so a record that must name one starts with the last other. */
function requiredNames(record: SchemaRecord, ownIndex: unknown): JsonObject | undefined {
  const field = record.fields.find(
    (other) => other.isRequired && namespaceOf(other) === 'emitters',
  );
  if (!field) return {};
  const name = namesIn(currentEffect(), 'emitters').findLast((_, index) => index !== ownIndex);
  return name === undefined ? undefined : { [field.name]: name };
}

function nounOf({ record, type }: SchemaField): string {
  return record?.name ?? type.replace(/s$/, '');
}

function add({ field, place, value }: Slot, choice: Json | undefined): void {
  const names = field.record ? requiredNames(field.record, place[1]) : {};
  if (!names) {
    showProblem('Add another emitter first, to give birth here.');
    return;
  }
  const item = newItem(field, field.record ? { ...(choice as JsonObject), ...names } : choice);
  if (isListField(field)) setValue(place, [...asList(value), item]);
  else addMember(place, nounOf(field), item);
}

export function AddButton({ slot, onAdded }: { slot: Slot; onAdded?: () => void }) {
  const label = `Add ${titleOf(nounOf(slot.field)).toLowerCase()}`;
  const choices = choicesOf(slot.field);
  const choose = (choice?: Json): void => {
    add(slot, choice);
    onAdded?.();
  };
  if (!choices) return <IconButton icon={Plus} label={label} onClick={() => choose()} />;
  return (
    <Menu button={<IconButton icon={Plus} label={label} />}>
      {Object.entries(choices).map(([title, choice]) => (
        <MenuItem key={title} onSelect={() => choose(choice)}>
          {title}
        </MenuItem>
      ))}
    </Menu>
  );
}
