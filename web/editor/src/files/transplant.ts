// Taking an emitter or a kind of decal from one effect into another, with all that it needs.
import { resolvePath } from 'favilla';
import { asObject, unusedName, type JsonObject, type Place } from '../document/json.ts';
import { folderOf, relativePath, stemOf } from '../document/paths.ts';
import {
  namedEmitters,
  namesIn,
  sameBytes,
  type Files,
  type Namespace,
  type Project,
} from '../document/project.ts';
import { mapFileNames, mapReferences, namedFiles } from '../document/references.ts';
import { neededFiles } from './gather.ts';

const sets = ['decals', 'palettes', 'parameters'] as const;

function withOnly(
  effect: JsonObject,
  isKept: (namespace: Namespace, name: string) => boolean,
): JsonObject {
  const membersOf = (set: Namespace): JsonObject =>
    Object.fromEntries(Object.entries(asObject(effect[set])).filter(([name]) => isKept(set, name)));
  return {
    ...Object.fromEntries(sets.map((set) => [set, membersOf(set)])),
    emitters: namedEmitters(effect).filter(({ name }) => isKept('emitters', name)),
  };
}

/** An effect of that one thing and of what it refers to, however indirectly. */
function partAround(source: Project, namespace: Namespace, name: string): JsonObject {
  const wanted = new Set([`${namespace} ${name}`]);
  const isWanted = (within: Namespace, other: string): boolean => wanted.has(`${within} ${other}`);
  for (let count = 0; count < wanted.size;) {
    count = wanted.size;
    mapReferences(withOnly(source.effect, isWanted), (within, other) => {
      wanted.add(`${within} ${other}`);
      return other;
    });
  }
  // A shader may read any palette or parameter.
  const kinds = namedFiles({ ...source, effect: withOnly(source.effect, isWanted) }).values();
  const shared = [...kinds].includes('shader') ? ['palettes', 'parameters'] : [];
  return withOnly(source.effect, (set, other) => isWanted(set, other) || shared.includes(set));
}

/** Gives its emitters and its kinds of decal names that `target` does not have. */
function withFreeNames(part: JsonObject, target: JsonObject): JsonObject {
  const chosen = new Map<string, string>();
  for (const namespace of ['emitters', 'decals'] as const) {
    const taken = new Set(namesIn(target, namespace));
    for (const name of namesIn(part, namespace)) {
      const free = unusedName(name, (candidate) => taken.has(candidate));
      taken.add(free);
      chosen.set(`${namespace} ${name}`, free);
    }
  }
  const rename = (namespace: Namespace, name: string): string =>
    chosen.get(`${namespace} ${name}`) ?? name;
  const linked = mapReferences(part, rename);
  const decals = Object.entries(asObject(linked.decals));
  return {
    ...linked,
    emitters: namedEmitters(linked).map((one) => ({ ...one, name: rename('emitters', one.name) })),
    decals: Object.fromEntries(decals.map(([name, kind]) => [rename('decals', name), kind])),
  };
}

/**
 * Its files keep their places around the effect, since a shader or a model names others. If one
 * would meet a different file there, they all go into a folder of their own.
 */
function withFilesMoved(part: Project, target: Project): Pick<Project, 'effect' | 'files'> {
  const paths = neededFiles(part).filter((path) => part.files.has(path));
  const moved = (folder: string, path: string): string =>
    resolvePath(folderOf(target.path) + folder, relativePath(part.path, path));
  const clashIn = (folder: string): string | undefined =>
    paths.find((path) => {
      const theirs = target.files.get(moved(folder, path));
      return theirs !== undefined && !sameBytes(theirs, part.files.get(path));
    });
  const folder = ['', `${stemOf(part.path)}/`].find((one) => clashIn(one) === undefined);
  if (folder === undefined)
    throw new Error(`Not pasted, as this effect has a different ${clashIn('') ?? ''}.`);

  const files = new Map(target.files);
  for (const [path, bytes] of part.files) {
    if (paths.includes(path)) files.set(moved(folder, path), bytes);
  }
  const rename = (name: string): string =>
    relativePath(target.path, moved(folder, resolvePath(part.path, name)));
  return { effect: mapFileNames(part.effect, rename), files };
}

/**
 * `target` with what `source` has at `place`, and where that now is. A palette or a parameter that
 * `target` has by the same name is used as it is, so what comes takes on its colours.
 */
export function transplant(
  source: Project,
  place: Place,
  target: Project,
): { effect: JsonObject; files: Files; place: Place } {
  const [, step = ''] = place;
  const namespace = typeof step === 'number' ? 'emitters' : 'decals';
  const name = typeof step === 'number' ? (namesIn(source.effect, namespace)[step] ?? '') : step;
  const around = partAround(source, namespace, name);
  const lacking = withOnly(
    withFreeNames(around, target.effect),
    (set, other) => !namesIn(target.effect, set).includes(other),
  );
  const { effect: part, files } = withFilesMoved({ ...source, effect: lacking }, target);

  const joined = sets.map((set): [string, JsonObject] => [
    set,
    { ...asObject(target.effect[set]), ...asObject(part[set]) },
  ]);
  const emitters = [...namedEmitters(target.effect), ...namedEmitters(part)];
  const effect = { ...target.effect, ...Object.fromEntries(joined), emitters };
  const newName = namesIn(part, namespace)[namesIn(around, namespace).indexOf(name)] ?? '';
  const newStep = namespace === 'decals' ? newName : namesIn(effect, namespace).indexOf(newName);
  return { effect, files, place: [namespace, newStep] };
}
