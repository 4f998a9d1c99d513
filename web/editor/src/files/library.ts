// The effects that come with Favilla, and the page of the manual that shows them.
import galleryPage from '../../../../docs/gallery.md?raw';
import { rampOfFile } from '../document/palettes.ts';
import { stemOf } from '../document/paths.ts';
import { encode, type Bytes } from '../document/project.ts';
import { startWork } from '../document/store.ts';
import type { Ramp } from '../document/values.ts';
import { gatherProject, type Shelf } from './gather.ts';

function byPath(modules: Record<string, string>, folder: string): Map<string, string> {
  const pathOf = (key: string): string => key.slice(key.indexOf(folder) + folder.length);
  return new Map(Object.entries(modules).map(([key, value]) => [pathOf(key), value]));
}

const texts = byPath(
  import.meta.glob<string>('../../../../effects/**/*.{json,glsl}', {
    eager: true,
    import: 'default',
    query: '?raw',
  }),
  'effects/',
);

const addresses = byPath(
  import.meta.glob<string>('../../../../effects/**/*.{png,gltf,glb,obj}', {
    eager: true,
    import: 'default',
    query: '?url&no-inline',
  }),
  'effects/',
);

const pictures = byPath(
  import.meta.glob<string>('../../../../docs/images/gallery/*', {
    eager: true,
    import: 'default',
    query: '?url',
  }),
  'gallery/',
);

export const library: Shelf = async (path) => {
  const text = texts.get(path);
  if (text !== undefined) return encode(text);
  const address = addresses.get(path);
  if (address === undefined) return undefined;
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${path}: the site answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
};

export async function openFromLibrary(name: string): Promise<void> {
  const path = `${name}.json`;
  const text = await library(path);
  if (!text) throw new Error(`The library has no effect called "${name}".`);
  startWork(await gatherProject(path, text, library), { origin: name });
}

/** The text of the scene that shows this effect in the manual, if it has one. */
export function libraryScene(name: string): string | undefined {
  return texts.get(`scenes/${name}.json`);
}

export interface LibraryPalette {
  name: string;
  path: string;
  bytes: Bytes;
  ramp: Ramp;
}

let palettes: LibraryPalette[] | undefined;

export function libraryPalettes(): LibraryPalette[] {
  palettes ??= [...texts]
    .filter(([path]) => path.startsWith('palettes/'))
    .map(([path, text]) => ({ path, name: stemOf(path), bytes: encode(text) }))
    .map((file) => ({ ...file, ramp: rampOfFile(file.path, file.bytes) }));
  return palettes;
}

/** The address of a strip of three moments. */
export function libraryPicture(name: string): string | undefined {
  return pictures.get(`${name}.webp`);
}

export interface GalleryEntry {
  name: string;
  group: string;
  summary: string;
}

export function galleryEntries(): GalleryEntry[] {
  const sections = galleryPage.split(/^## /m).slice(1);
  return sections.flatMap((section) => {
    const group = section.slice(0, section.indexOf('\n')).trim();
    const entries = [...section.matchAll(/^### \[(.+?)\].*$([^]*?)^!\[/gm)];
    return entries.map(([, name = '', text = '']) => ({
      name,
      group,
      summary: text.trim().replace(/\[(.+?)\]\(.+?\)/g, '$1'),
    }));
  });
}
