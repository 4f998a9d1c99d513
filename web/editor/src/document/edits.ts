// Edits that reach further than one field.
import { showProblem } from '../notices.ts';
import { followRename, select } from '../view.ts';
import {
  asList,
  asObject,
  unusedName,
  valueAt,
  withItemMoved,
  withKeyRenamed,
  withValue,
  type Json,
  type JsonObject,
  type Place,
} from './json.ts';
import { folderOf, nameOf, relativePath, stemOf } from './paths.ts';
import {
  encode,
  namedEmitters,
  namesIn,
  sameBytes,
  type Bytes,
  type Files,
  type NamedEmitter,
  type Namespace,
} from './project.ts';
import { withReferencesRenamed } from './references.ts';
import { newEmitter, newShader } from './starters.ts';
import { currentEffect, currentWork, edit, setValue } from './store.ts';

function currentEmitters(): NamedEmitter[] {
  return namedEmitters(currentEffect());
}

function insertEmitter(emitter: JsonObject, wantedName: string, index: number): void {
  const names = namesIn(currentEffect(), 'emitters');
  const name = unusedName(wantedName, (candidate) => names.includes(candidate));
  if (setValue(['emitters'], currentEmitters().toSpliced(index, 0, { ...emitter, name }))) {
    select(['emitters', index]);
  }
}

export function addEmitter(): void {
  const [palette] = namesIn(currentEffect(), 'palettes');
  const color = palette === undefined ? undefined : { palette };
  insertEmitter({ ...newEmitter, color }, 'emitter', currentEmitters().length);
}

export function duplicateEmitter(index: number): void {
  const emitter = currentEmitters()[index];
  if (emitter) insertEmitter(emitter, emitter.name, index + 1);
}

export function moveEmitter(from: number, to: number): void {
  const emitters = currentEmitters();
  if (from === to || to < 0 || to >= emitters.length) return;
  if (setValue(['emitters'], withItemMoved(emitters, from, to))) select(['emitters', to]);
}

/** Its parents stop naming it as a sub emitter. */
export function removeEmitter(index: number): void {
  const name = namesIn(currentEffect(), 'emitters')[index];
  const rest = currentEmitters()
    .toSpliced(index, 1)
    .map((emitter) => ({
      ...emitter,
      sub_emitters: asList(emitter.sub_emitters).filter((sub) => asObject(sub).emitter !== name),
    }));
  if (setValue(['emitters'], rest)) select(['emitters', Math.min(index, rest.length - 1)]);
}

export function renameEmitter(index: number, to: string): void {
  const from = namesIn(currentEffect(), 'emitters')[index] ?? '';
  const renamed = withValue(currentEffect(), ['emitters', index, 'name'], to);
  if (edit({ effect: withReferencesRenamed(renamed, 'emitters', from, to) })) {
    followRename(from, to);
  }
}

/** Adds to the set of names at `place`. Returns the name that it got, if it was taken in. */
export function addMember(place: Place, wantedName: string, value: Json): string | undefined {
  const members = asObject(valueAt(currentEffect(), place));
  const name = unusedName(wantedName, (candidate) => Object.hasOwn(members, candidate));
  return setValue([...place, name], value) ? name : undefined;
}

export function renameMember(place: Place, from: string, to: string): boolean {
  const members = asObject(valueAt(currentEffect(), place));
  if (Object.hasOwn(members, to)) {
    showProblem(`The name "${to}" is taken.`);
    return false;
  }
  const effect = withValue(currentEffect(), place, withKeyRenamed(members, from, to));
  if (place.length > 1) return edit({ effect });
  return edit({ effect: withReferencesRenamed(effect, place[0] as Namespace, from, to) });
}

export function removeDecal(name: string): void {
  const effect = withValue(currentEffect(), ['decals', name], undefined);
  edit({ effect: withReferencesRenamed(effect, 'decals', name, undefined) });
}

/** Adds a file beside the effect, under another name if a different file has that one. */
export function withNewFile(wanted: string, bytes: Bytes): { files: Files; name: string } {
  const { path: effectPath, files } = currentWork().project;
  const ending = nameOf(wanted).slice(stemOf(wanted).length);
  const pathOf = (stem: string): string => folderOf(effectPath) + folderOf(wanted) + stem + ending;
  const isTaken = (stem: string): boolean =>
    files.has(pathOf(stem)) && !sameBytes(files.get(pathOf(stem)), bytes);
  const path = pathOf(unusedName(stemOf(wanted), isTaken));
  return { files: new Map(files).set(path, bytes), name: relativePath(effectPath, path) };
}

/** Adds a file, and names it in the field at `place`. */
export function setFile(place: Place, wanted: string, bytes: Bytes): boolean {
  const { files, name } = withNewFile(wanted, bytes);
  return setValue(place, name, files);
}

/** `owner` is the name of the emitter or the kind of decal. */
export function addShader(place: Place, owner: string): boolean {
  const { path, files } = currentWork().project;
  const wanted = `${stemOf(path)}_${owner}`.replace(/[^\p{L}\p{N}]+/gu, '_');
  const isTaken = (stem: string): boolean => files.has(`${folderOf(path)}shaders/${stem}.glsl`);
  return setFile(place, `shaders/${unusedName(wanted, isTaken)}.glsl`, encode(newShader));
}
