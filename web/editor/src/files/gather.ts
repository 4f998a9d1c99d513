// Finding the files that an effect needs, and those that they need in turn.
import { Effect, resolvePath, Shader } from 'favilla';
import { asList, asObject, asString, type Json } from '../document/json.ts';
import type { FileKind } from '../document/paths.ts';
import {
  encode,
  textOf,
  projectFromText,
  type Bytes,
  type Files,
  type Project,
} from '../document/project.ts';
import { namedFiles } from '../document/references.ts';

/** Somewhere to look for files. It gives undefined for one that it does not have. */
export type Shelf = (path: string) => Promise<Bytes | undefined>;

/** The buffers and pictures that a `.gltf` keeps beside it. */
export function partsOfModel(path: string, bytes: Bytes | undefined): string[] {
  if (!bytes || !/\.gltf$/i.test(path)) return [];
  try {
    const model = asObject(JSON.parse(textOf(bytes)) as Json);
    return [...asList(model.buffers), ...asList(model.images)]
      .map((part) => asString(asObject(part).uri) ?? 'data:')
      .filter((uri) => !uri.startsWith('data:'))
      .map((uri) => resolvePath(path, decodeURIComponent(uri)));
  } catch {
    // Its loader will say what is wrong with it.
    return [];
  }
}

/** What the library asks for as it reads something, as far as it gets. */
function filesAskedFor(
  read: (files: (path: string) => Bytes | undefined) => { dispose: () => void },
  answer: (path: string) => Bytes,
): string[] {
  const asked: string[] = [];
  try {
    read((path) => {
      asked.push(path);
      return answer(path);
    }).dispose();
  } catch {
    // The mistake is reported when the file is read in earnest.
  }
  return asked;
}

/** Itself, and all that it includes. */
function filesOfShader(path: string, files: Files): string[] {
  const answer = (name: string): Bytes => files.get(name) ?? new Uint8Array();
  return [
    path,
    ...filesAskedFor((read) => Shader.parse(answer(path), { path, files: read }), answer),
  ];
}

function palettesNamedBy(path: string, text: Bytes): string[] {
  const standIn = encode('{ "favilla": 1, "palette": [[0, "#fff"]] }');
  return [
    ...new Set(
      filesAskedFor(
        (files) => Effect.parse(text, { path, files }),
        () => standIn,
      ),
    ),
  ];
}

function withParts(path: string, kind: FileKind, files: Files): string[] {
  if (kind === 'shader') return filesOfShader(path, files);
  return [path, ...partsOfModel(path, files.get(path))];
}

/** Whether the project has them or not. */
export function neededFiles(project: Project): string[] {
  const named = [...namedFiles(project)];
  return [...new Set(named.flatMap(([path, kind]) => withParts(path, kind, project.files)))];
}

export function shadersOf(project: Project): string[] {
  const named = [...namedFiles(project)].filter(([, kind]) => kind === 'shader');
  return [...new Set(named.flatMap(([path]) => filesOfShader(path, project.files)))];
}

export function missingFiles(project: Project): string[] {
  return neededFiles(project).filter((path) => !project.files.has(path));
}

/** Adds what `needs` lists from the shelf, until it lists nothing new that is there. */
export async function fetchNeeds(
  known: Files,
  shelf: Shelf,
  needs: (files: Files) => string[],
): Promise<Files> {
  const files = new Map(known);
  for (let count = -1; count < files.size;) {
    count = files.size;
    for (const path of needs(files).filter((needed) => !files.has(needed))) {
      const bytes = await shelf(path);
      if (bytes) files.set(path, bytes);
    }
  }
  return files;
}

/** An effect cannot be read without its palettes. Any other file may be missing. */
export class MissingPalettes extends Error {
  constructor(readonly paths: string[]) {
    super(`Cannot find ${paths.join(', ')}`);
  }
}

/** Throws the library's error if the text is not an effect. */
export async function gatherProject(path: string, text: Bytes, shelf: Shelf): Promise<Project> {
  const wanted = palettesNamedBy(path, text);
  const palettes = await fetchNeeds(new Map(), shelf, () => wanted);
  const missing = wanted.filter((palette) => !palettes.has(palette));
  if (missing.length > 0) throw new MissingPalettes(missing);
  const project = projectFromText(path, text, palettes);
  const files = await fetchNeeds(palettes, shelf, (found) =>
    neededFiles({ ...project, files: found }),
  );
  return { ...project, files };
}
