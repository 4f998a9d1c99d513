// Where an effect refers to things by name: its own parts, and files.
import { resolvePath, type SchemaField } from 'favilla';
import { asObject, isObject, mapMembers, type Json, type JsonObject } from './json.ts';
import type { FileKind } from './paths.ts';
import type { Namespace, Project } from './project.ts';
import { mapFields } from './schema.ts';

/** By the name of a field, or of a key inside a number or a colour. */
const namespaces = new Map<string, Namespace>([
  ['emitter', 'emitters'],
  ['decal', 'decals'],
  ['palette', 'palettes'],
  ['over', 'parameters'],
  ['times', 'parameters'],
]);

export function namespaceOf(field: SchemaField): Namespace | undefined {
  return field.type === 'name' ? namespaces.get(field.name) : undefined;
}

export function withReferencesRenamed(
  effect: JsonObject,
  namespace: Namespace,
  from: string,
  to: string | undefined,
): JsonObject {
  const rename = (value: Json, key: string): Json | undefined => {
    if (isObject(value)) return mapMembers(value, rename);
    return value === from && namespaces.get(key) === namespace ? to : value;
  };
  return mapFields(effect, (field, value) => {
    if (field.type === 'name') return rename(value, field.name);
    const canRefer = ['number', 'color', 'channels'].includes(field.type);
    return canRefer ? rename(value, '') : value;
  });
}

export function kindOfFile(field: SchemaField): FileKind | undefined {
  if (field.type === 'palettes') return 'json';
  if (field.type === 'textures') return 'texture';
  if (field.type !== 'file') return undefined;
  return field.name === 'shader' || field.name === 'mesh' ? field.name : 'texture';
}

/** The files that the effect names itself, without those that they name in turn. */
export function namedFiles({ path, effect }: Project): Map<string, FileKind> {
  const found = new Map<string, FileKind>();
  mapFields(effect, (field, value) => {
    const kind = kindOfFile(field);
    for (const name of field.type === 'file' ? [value] : Object.values(asObject(value))) {
      if (kind && typeof name === 'string' && !/^builtin:/i.test(name)) {
        found.set(resolvePath(path, name), kind);
      }
    }
    return value;
  });
  return found;
}
