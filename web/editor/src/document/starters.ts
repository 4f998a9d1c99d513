// What new things start as, where the schema's defaults would be refused or would show nothing.
import type { SchemaField, SchemaRecord } from 'favilla';
import { asObject, type Json, type JsonObject } from './json.ts';
import { fieldsInUse, initialValue, typeField } from './schema.ts';

export const newEmitter: JsonObject = {
  spawn: { rate: 30 },
  shape: { type: 'cone', radius: 0.1, angle: 18 },
  start: { lifetime: { min: 1, max: 1.5 }, speed: { min: 1.2, max: 2 }, size: 0.2 },
  alpha: {
    curve: [
      [0, 0],
      [0.1, 1],
      [1, 0],
    ],
  },
  render: { blend: 'additive', texture: 'builtin:soft' },
};

export const newEffect: JsonObject = {
  favilla: 1,
  palettes: {
    main: [
      [0, '#fff2b0'],
      [0.4, '#ff5a00'],
      [1, '#302828'],
    ],
  },
  emitters: [{ name: 'sparks', ...newEmitter, color: { palette: 'main' }, emission: 3 }],
};

export const newShader = `// f.color, f.alpha, f.emission and f.texel are multiplied after this hook.
// data_NAME() reads a channel, and palette_NAME(t) a palette.
void fragment(inout Fragment f) {
    f.alpha *= 1.0;
}
`;

/** By a record's name, or by its name and type. */
const records: Partial<Record<string, JsonObject>> = {
  burst: { count: 20 },
  plane: { normal: [0, 1, 0] },
  capsule: { to: [0, 1, 0], radius: 0.25 },
  decal: { size: 0.5, render: { texture: 'builtin:splat' } },
  'force acceleration': { vector: [0, -9.81, 0] },
  'force vector_field': { vectors: [[0, 1, 0]], zone: { type: 'box' } },
  'sub_emitter path': { rate: 10 },
};

const members: Partial<Record<SchemaField['type'], Json>> = {
  palettes: [
    [0, '#ffffff'],
    [1, '#303030'],
  ],
  parameters: 1,
  channels: {
    curve: [
      [0, 0],
      [1, 1],
    ],
  },
  textures: 'builtin:noise',
  uniforms: 1,
  vectors: [0, 1, 0],
  colors: '#ffffff',
};

/** Keeps those of the `given` fields that its type has, and adds any that it needs. */
export function completeRecord(record: SchemaRecord, given: JsonObject): JsonObject {
  const decider = typeField(record);
  const type = decider && (given[decider.name] as string | undefined);
  const starter = records[type ? `${record.name} ${type}` : record.name] ?? {};
  const value = { ...starter, ...given };
  const entries = fieldsInUse(record, value).map((field): [string, Json | undefined] => [
    field.name,
    value[field.name] ?? (field.isRequired ? initialValue(field) : undefined),
  ]);
  return Object.fromEntries(entries);
}

/** A new item of a list, or a new member of a set of names. */
export function newItem(field: SchemaField, given?: Json): Json {
  if (field.record) return completeRecord(field.record, asObject(given));
  return given ?? members[field.type] ?? 0;
}

/** An optional field that has just been switched on. Optional vectors are directions. */
export function firstValue(field: SchemaField): Json {
  if (field.type === 'vector') return [0, 1, 0];
  const value = initialValue(field);
  // Rows count from 0, and there may be only one.
  if (typeof value !== 'number' || field.name === 'row') return value;
  const isUseful = value > field.min && value < field.max;
  return isUseful ? value : Math.min(Math.max(1, field.min), field.max);
}
