// Files that the user adds to the effect that is open.
import { setFile, withNewFile } from '../document/edits.ts';
import type { Place } from '../document/json.ts';
import { fileKinds, isKind, nameOf, type FileKind } from '../document/paths.ts';
import { namesIn, sameBytes, type Bytes } from '../document/project.ts';
import { currentWork, edit } from '../document/store.ts';
import { showNews } from '../notices.ts';
import { currentSelection } from '../selection.ts';
import { fetchNeeds, neededFiles, type Shelf } from './gather.ts';
import { takeModel } from './own-model.ts';
import { bytesOf, looseShelfOf, pickFiles, type Listing } from './sources.ts';

const folders: Record<FileKind, string> = {
  texture: 'textures',
  shader: 'shaders',
  mesh: 'meshes',
  json: 'palettes',
};

/** Throws if it is a picture that cannot be shown. The library checks palettes at each edit. */
async function checked(name: string, bytes: Bytes): Promise<Bytes> {
  try {
    if (isKind(name, 'texture')) (await createImageBitmap(new Blob([bytes]))).close();
    return bytes;
  } catch (error) {
    throw new Error(`${name}: is not a picture that this browser can read`, { cause: error });
  }
}

/** Asks for a file, and names it in the field at `place`. */
export async function chooseFileFor(place: Place, kind: FileKind): Promise<void> {
  const [file] = await pickFiles({ accept: fileKinds[kind].join() });
  if (file)
    setFile(place, `${folders[kind]}/${file.name}`, await checked(file.name, await bytesOf(file)));
}

function replaceFile(path: string, bytes: Bytes): void {
  const { files } = currentWork().project;
  if (edit({ files: new Map(files).set(path, bytes) })) showNews(`Replaced ${path}.`);
}

export async function chooseReplacement(path: string): Promise<void> {
  const [file] = await pickFiles({ accept: path.slice(path.lastIndexOf('.')) });
  if (file) replaceFile(path, await checked(file.name, await bytesOf(file)));
}

/** Fills in any missing files that the shelf has. False if it has none. */
export async function supplyFiles(shelf: Shelf): Promise<boolean> {
  const { project } = currentWork();
  const files = await fetchNeeds(project.files, shelf, (found) =>
    neededFiles({ ...project, files: found }),
  );
  return files.size > project.files.size && edit({ files });
}

/** A texture or a shader goes to what is selected, and a palette to the first slot. */
function placeFor(kind: FileKind): { place: Place; owner: string } | undefined {
  const { effect } = currentWork().project;
  const [slot = 'main'] = namesIn(effect, 'palettes');
  if (kind === 'json') return { place: ['palettes', slot], owner: `The palette ${slot}` };
  const { place, name } = currentSelection();
  return place.length > 0
    ? { place: [...place, 'render', kind], owner: `The ${kind} of ${name}` }
    : undefined;
}

function addFile(name: string, bytes: Bytes): void {
  const kind = (['texture', 'shader', 'json'] as const).find((one) => isKind(name, one));
  if (!kind)
    throw new Error(`${name}: is not an effect, a palette, a texture, a shader or a model`);
  const { project } = currentWork();
  // A new version of a file that is in use takes its place.
  const [namesake, another] = neededFiles(project).filter((path) => nameOf(path) === name);
  if (namesake && !another && !sameBytes(project.files.get(namesake), bytes)) {
    replaceFile(namesake, bytes);
    return;
  }
  const wanted = `${folders[kind]}/${name}`;
  const target = placeFor(kind);
  if (
    target
      ? setFile(target.place, wanted, bytes)
      : edit({ files: withNewFile(wanted, bytes).files })
  ) {
    showNews(target ? `${target.owner} is now ${name}.` : `Added ${name}.`);
  }
}

export async function addFiles(listing: Listing): Promise<void> {
  if (await supplyFiles(looseShelfOf(listing))) return;
  const model = [...listing.keys()].find((path) => isKind(path, 'mesh'));
  if (model !== undefined) return takeModel(model, looseShelfOf(listing));
  for (const [path, read] of listing) addFile(nameOf(path), await checked(path, await read()));
}
