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

/** Where `change` gives undefined, the reference goes. */
export function mapReferences(
  effect: JsonObject,
  change: (namespace: Namespace, name: string) => string | undefined,
): JsonObject {
  const rename = (value: Json, key: string): Json | undefined => {
    if (isObject(value)) return mapMembers(value, rename);
    const namespace = namespaces.get(key);
    return namespace && typeof value === 'string' ? change(namespace, value) : value;
  };
  return mapFields(effect, (field, value) => {
    if (field.type === 'name') return rename(value, field.name);
    const canRefer = ['number', 'color', 'channels'].includes(field.type);
    return canRefer ? rename(value, '') : value;
  });
}

export function withReferencesRenamed(
  effect: JsonObject,
  namespace: Namespace,
  from: string,
  to: string | undefined,
): JsonObject {
  return mapReferences(effect, (within, name) =>
    within === namespace && name === from ? to : name,
  );
}

export function kindOfFile(field: SchemaField): FileKind | undefined {
  if (field.type === 'palettes') return 'json';
  if (field.type === 'textures') return 'texture';
  if (field.type !== 'file') return undefined;
  return field.name === 'shader' || field.name === 'mesh' ? field.name : 'texture';
}

export function mapFileNames(
  effect: JsonObject,
  change: (name: string, kind: FileKind) => string,
): JsonObject {
  return mapFields(effect, (field, value) => {
    const kind = kindOfFile(field);
    if (!kind) return value;
    const rename = (name: Json): Json =>
      typeof name === 'string' && !/^builtin:/i.test(name) ? change(name, kind) : name;
    return field.type === 'file' ? rename(value) : mapMembers(asObject(value), rename);
  });
}

/** The files that the effect names itself, without those that they name in turn. */
export function namedFiles({ path, effect }: Project): Map<string, FileKind> {
  const found = new Map<string, FileKind>();
  mapFileNames(effect, (name, kind) => {
    found.set(resolvePath(path, name), kind);
    return name;
  });
  return found;
}
