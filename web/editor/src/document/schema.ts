// Reading an effect through the library's table of fields.
import { schema, type SchemaField, type SchemaRecord } from 'favilla';
import { asList, asObject, isObject, mapMembers, type Json, type JsonObject } from './json.ts';

export function fieldNamed(record: SchemaRecord, name: string): SchemaField {
  const field = record.fields.find((candidate) => candidate.name === name);
  if (!field) throw new Error(`The schema's ${record.name} has no ${name}.`);
  return field;
}

export function recordOf(field: SchemaField): SchemaRecord {
  if (!field.record) throw new Error(`The schema's ${field.name} is not a record.`);
  return field.record;
}

/** What the field is if a file leaves it out. An optional one starts from this when given. */
export function initialValue(field: SchemaField): Json {
  switch (field.type) {
    case 'bool':
      return field.initial !== 0;
    case 'integer':
    case 'real':
    case 'number':
      return field.initial;
    case 'vector':
      return [field.initial, field.initial, field.initial];
    case 'keyword':
    case 'space':
      return field.keywords[field.initial] ?? '';
    case 'color':
      return '#ffffff';
    case 'name':
    case 'file':
      return '';
    case 'vectors':
    case 'colors':
    case 'list':
      return [];
    default:
      return {};
  }
}

/** The field that decides which others a record has, such as a shape's `type`. */
export function typeField(record: SchemaRecord): SchemaField | undefined {
  return record.fields.some((field) => field.types) ? record.fields[0] : undefined;
}

export function fieldsInUse(record: SchemaRecord, value: JsonObject): SchemaField[] {
  const decider = typeField(record);
  const type = decider && (value[decider.name] ?? initialValue(decider));
  return record.fields.filter((field) => field.types?.some((name) => name === type) ?? true);
}

type Change = (field: SchemaField, value: Json) => Json | undefined;

function mapRecord(record: SchemaRecord, value: Json, change: Change): JsonObject {
  return mapMembers(asObject(value), (member, name) => {
    const field = record.fields.find((candidate) => candidate.name === name);
    if (!field) return member;
    if (!field.record) return change(field, member);
    const mapItem = (item: Json): Json => mapRecord(recordOf(field), item, change);
    if (field.type === 'list') return asList(member).map(mapItem);
    return field.type === 'map' && isObject(member) ? mapMembers(member, mapItem) : mapItem(member);
  });
}

/** Calls `change` for each value that the effect gives, at any depth, but not for records. */
export function mapFields(effect: JsonObject, change: Change): JsonObject {
  return mapRecord(schema(), effect, change);
}
