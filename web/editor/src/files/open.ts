// Opening what the user brings. Nothing changes unless it is good.
import { asObject, type Json } from '../document/json.ts';
import { isKind, nameOf } from '../document/paths.ts';
import { projectFromEffect, textOf, type Bytes, type Project } from '../document/project.ts';
import { newEffect } from '../document/starters.ts';
import { startWork, useStore } from '../document/store.ts';
import { ask, clearProblem, showProblem } from '../notices.ts';
import { useView } from '../view.ts';
import { addFiles } from './add.ts';
import { gatherProject, missingFiles, MissingPalettes, type Shelf } from './gather.ts';
import { library } from './library.ts';
import {
  listFiles,
  listFolder,
  looseShelfOf,
  pickFiles,
  shelfOf,
  type Listing,
} from './sources.ts';

declare global {
  interface Window {
    showDirectoryPicker?: (options: { mode: string }) => Promise<FileSystemDirectoryHandle>;
  }
}

export function openNewEffect(): void {
  startWork(projectFromEffect('effect.json', newEffect, new Map()));
}

/** Tells files apart by a key at their top, or if they are not JSON, anywhere. */
function hasKey(bytes: Bytes, key: string): boolean {
  const text = textOf(bytes).toLowerCase();
  try {
    return Object.hasOwn(asObject(JSON.parse(text) as Json), key);
  } catch {
    return text.includes(key);
  }
}

async function effectsIn(listing: Listing): Promise<string[]> {
  const effects: string[] = [];
  for (const [path, read] of listing) {
    if (isKind(path, 'json') && hasKey(await read(), 'emitters')) effects.push(path);
  }
  return effects.sort();
}

function either(first: Shelf, second: Shelf): Shelf {
  return async (path) => (await first(path)) ?? second(path);
}

/** A file of the user's may share its name with one of the library's, so this is never assumed. */
const libraryByName: Shelf = (path) => library(path.split('/').slice(-2).join('/'));

async function askForShelf(effect: string, missing: string[]): Promise<Shelf | undefined> {
  const inLibrary = await Promise.all(missing.map(libraryByName));
  const [files, folder, ours] = ['Choose files…', 'Choose its folder…', "Use the library's"];
  const answer = await ask({
    title: `${nameOf(effect)} needs more files`,
    text: 'A browser sees only the files that you give it.',
    items: missing,
    answers: [folder, files, ...(inLibrary.every(Boolean) ? [ours] : [])],
  });
  if (answer === undefined) return undefined;
  if (answer === ours) return libraryByName;
  const picked = await pickFiles({ multiple: true, webkitdirectory: answer === folder });
  return looseShelfOf(await listFiles(picked));
}

async function gatherWithHelp(
  path: string,
  text: Bytes,
  shelf: Shelf,
): Promise<Project | undefined> {
  try {
    return await gatherProject(path, text, shelf);
  } catch (error) {
    if (!(error instanceof MissingPalettes)) throw error;
    const more = await askForShelf(path, error.paths);
    return more && gatherWithHelp(path, text, either(shelf, more));
  }
}

async function openEffect(
  listing: Listing,
  paths: string[],
  folder?: FileSystemDirectoryHandle,
): Promise<void> {
  const path =
    paths.length > 1 ? await ask({ title: 'Which effect?', text: '', answers: paths }) : paths[0];
  const shelf = folder ? shelfOf(listing) : looseShelfOf(listing);
  const text = path === undefined ? undefined : await shelf(path);
  const project = path !== undefined && text && (await gatherWithHelp(path, text, shelf));
  if (!project) return;
  clearProblem();
  startWork(project, {
    folder: folder && { handle: folder, known: new Map(project.files).set(path, text) },
  });
  const missing = missingFiles(project);
  if (missing.length > 0) {
    useView.setState({ dock: 'files' });
    showProblem(
      `Cannot find ${missing.join(', ')}. Drop ${missing.length > 1 ? 'them' : 'it'} here.`,
    );
  }
}

export async function openListing(
  listing: Listing,
  folder?: FileSystemDirectoryHandle,
): Promise<void> {
  const [first] = listing;
  if (!first) throw new Error('There are no files there.');
  const effects = await effectsIn(listing);
  if (effects.length > 0) return openEffect(listing, effects, folder);
  const canAdd = useStore.getState().work !== undefined && !folder;
  const [path, read] = first;
  const isLoneJson = listing.size === 1 && isKind(path, 'json');
  // The library's own message says best what such a file is instead.
  if (isLoneJson && !(canAdd && hasKey(await read(), 'palette')))
    return openEffect(listing, [path]);
  if (!canAdd) throw new Error('There is no effect among those files.');
  return addFiles(listing);
}

export async function chooseFiles(): Promise<void> {
  const files = await pickFiles({ multiple: true });
  if (files.length > 0) await openListing(await listFiles(files));
}

/** Where the browser can write to a folder, saving then goes back to it. */
export async function chooseFolder(): Promise<void> {
  const folder = await window.showDirectoryPicker?.({ mode: 'readwrite' });
  if (folder) return openListing(await listFolder(folder), folder);
  const files = await pickFiles({ webkitdirectory: true });
  if (files.length > 0) await openListing(await listFiles(files));
}
