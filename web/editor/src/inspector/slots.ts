// The tree of values that the inspector shows, worked out from the schema.
import type { SchemaRecord } from 'favilla';
import { titleOf } from '../controls/Prose.tsx';
import {
  asList,
  asObject,
  asString,
  isList,
  type Json,
  type JsonObject,
  type Place,
} from '../document/json.ts';
import { fieldsInUse, initialValue, typeField } from '../document/schema.ts';
import { completeRecord } from '../document/starters.ts';
import { setValue } from '../document/store.ts';
import type { Slot } from './slot.ts';

const collections = [
  'vectors',
  'colors',
  'list',
  'map',
  'palettes',
  'parameters',
  'channels',
  'textures',
  'uniforms',
];

export function isCollection({ field, isItem }: Slot): boolean {
  return !isItem && collections.includes(field.type);
}

export function isGroup(slot: Slot): boolean {
  return isCollection(slot) || slot.field.record !== null;
}

export function isSwitchedOff({ field, value }: Slot): boolean {
  return field.isOptional && value === undefined;
}

export function slotsOfRecord(record: SchemaRecord, place: Place, value: JsonObject): Slot[] {
  const decider = typeField(record);
  return fieldsInUse(record, value).map((field) => ({
    field,
    place: [...place, field.name],
    label: titleOf(field.name),
    value: value[field.name],
    retype:
      field === decider
        ? (type) => setValue(place, completeRecord(record, { ...value, [field.name]: type }))
        : undefined,
  }));
}

function typeOf(record: SchemaRecord | null, value: Json | undefined): string | undefined {
  const decider = record && typeField(record);
  return decider ? asString(asObject(value)[decider.name] ?? initialValue(decider)) : undefined;
}

/** The fields of a record, or the items of a collection. */
export function slotsIn(slot: Slot): Slot[] {
  const { field, place, value } = slot;
  if (!isCollection(slot)) {
    return field.record && !isSwitchedOff(slot)
      ? slotsOfRecord(field.record, place, asObject(value))
      : [];
  }
  const item = (step: string | number, label: string, own: Json | undefined): Slot => ({
    field,
    place: [...place, step],
    label,
    value: own,
    isItem: true,
  });
  if (!isList(value))
    return Object.entries(asObject(value)).map(([name, own]) => item(name, name, own));
  return asList(value).map((own, i) =>
    item(
      i,
      titleOf(typeOf(field.record, own) ?? `${field.record?.name ?? ''} ${i + 1}`.trim()),
      own,
    ),
  );
}

/** A word on what a folded group holds. */
export function summaryOf(slot: Slot): string {
  if (slot.isItem) return '';
  const count = isCollection(slot) ? slotsIn(slot).length : 0;
  return count > 0
    ? String(count)
    : titleOf(typeOf(isCollection(slot) ? null : slot.field.record, slot.value) ?? '');
}

/** Whether its name, or that of anything in it, has the words. */
export function mentions(slot: Slot, words: string): boolean {
  return (
    isCalled(slot, words) ||
    (isGroup(slot) && slotsIn(slot).some((inner) => mentions(inner, words)))
  );
}

export function isCalled({ label, field }: Slot, words: string): boolean {
  return `${label} ${field.name}`.toLowerCase().includes(words);
}
