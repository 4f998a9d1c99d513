// JSON values that never change: an edit makes a new one.

export type Json = null | boolean | number | string | JsonList | JsonObject;
export type JsonList = readonly Json[];
export interface JsonObject {
  readonly [key: string]: Json | undefined;
}

/** The keys and indices that lead to a value. */
export type Place = readonly (string | number)[];

export function isList(value: Json | undefined): value is JsonList {
  return Array.isArray(value);
}

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !isList(value);
}

export function asList(value: Json | undefined): JsonList {
  return isList(value) ? value : [];
}

export function asObject(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

export function asString(value: Json | undefined): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** Users choose keys, and `constructor` is as good a name as any. */
function member(parent: Json | undefined, step: string | number): Json | undefined {
  if (typeof step === 'number') return asList(parent)[step];
  return isObject(parent) && Object.hasOwn(parent, step) ? parent[step] : undefined;
}

export function valueAt(root: Json, place: Place): Json | undefined {
  return place.reduce<Json | undefined>(member, root);
}

function replaced(parent: Json | undefined, place: Place, value?: Json): Json | undefined {
  const [step, ...rest] = place;
  if (step === undefined) return value;
  const child = replaced(member(parent, step), rest, value);
  if (typeof step === 'string') return { ...asObject(parent), [step]: child };
  return asList(parent).toSpliced(step, 1, ...(child === undefined ? [] : [child]));
}

/** Makes any parents that are missing. `undefined` removes a member or an item. */
export function withValue(root: JsonObject, place: Place, value: Json | undefined): JsonObject {
  return asObject(replaced(root, place, value));
}

export function mapMembers(
  object: JsonObject,
  change: (value: Json, key: string) => Json | undefined,
): JsonObject {
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => [
      key,
      value === undefined ? value : change(value, key),
    ]),
  );
}

/** Keeps the order of the members. */
export function withKeyRenamed(object: JsonObject, from: string, to: string): JsonObject {
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => [key === from ? to : key, value]),
  );
}

export function withItemMoved<Item>(list: readonly Item[], from: number, to: number): Item[] {
  return list.toSpliced(from, 1).toSpliced(to, 0, ...list.slice(from, from + 1));
}

/** As the library's messages write it: `emitters[0].start.size`. */
export function describePlace(place: Place): string {
  const steps = place.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
  return steps.join('').slice(1);
}

/** `wanted` if it is free, or else the first of `wanted_2`, `wanted_3`, ... that is. */
export function unusedName(wanted: string, isTaken: (name: string) => boolean): string {
  const stem = wanted.replace(/_\d+$/, '');
  let name = wanted;
  for (let number = 2; isTaken(name); number++) name = `${stem}_${number}`;
  return name;
}
