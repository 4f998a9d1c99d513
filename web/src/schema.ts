import * as c from './generated/c.js';
import * as m from './wasm/memory.js';

/** `real` is a plain number. `number` and `color` take the four modes. */
export type FieldType = c.FieldType;

export interface SchemaField {
  name: string;
  type: FieldType;
  unit: string | null;
  /** One line. */
  help: string;
  /** The default: of a number, of each part of a vector, or a keyword's index. */
  initial: number;
  /** The range of a number, or of a list's length. */
  min: number;
  max: number;
  /** A keyword's choices, or the built-in ones that a file may be. */
  keywords: string[];
  /** What a `record` is, or each item of a `list` or a `map`. */
  record: SchemaRecord | null;
  /** In a record whose first field is `type`: the types that have this field. Null for all. */
  types: string[] | null;
  isRequired: boolean;
  /** It has no default, and leaving it out has a meaning of its own. */
  isOptional: boolean;
  /** Its curves run over the emitter's cycle, not the particle's life. */
  atBirth: boolean;
}

export interface SchemaRecord {
  /** What one of them is called: "emitter". */
  name: string;
  fields: SchemaField[];
  /** A file may list the fields' values in order, without their names. */
  mayBeList: boolean;
}

const records = new Map<number, SchemaRecord>();

function readKeywords(at: number): string[] {
  let count = 0;
  while (at !== 0 && m.getUint32(at + 4 * count) !== 0) {
    count++;
  }
  return m.getStrings(at, count);
}

function readField(field: c.Field, typeNames: string[]): SchemaField {
  const { type, unit, initial, min, max, isRequired, isOptional, atBirth } = field;
  return {
    ...{ type, unit, initial, min, max, isRequired, isOptional, atBirth },
    name: field.name ?? '',
    help: field.help ?? '',
    keywords: readKeywords(field.keywords),
    record: field.record === 0 ? null : readRecord(field.record),
    types: field.types === 0 ? null : typeNames.filter((_, bit) => field.types & (1 << bit)),
  };
}

function readRecord(at: number): SchemaRecord {
  let record = records.get(at);
  if (!record) {
    const { name, fields, fieldCount, mayBeList } = c.fv_record.read(at);
    const all = m.getStructs(c.fv_field, fields, fieldCount);
    const typeNames = readKeywords(all[0].keywords);
    record = { name: name ?? '', fields: all.map((f) => readField(f, typeNames)), mayBeList };
    records.set(at, record);
  }
  return record;
}

/** The fields of an effect, and through them all the rest. */
export function schema(): SchemaRecord {
  return readRecord(c.fv_effect_schema());
}
