// Where the user's files come from: pickers, drops, folders and zip archives.
import { normalizePath } from 'favilla';
import { unzipSync } from 'fflate';
import { folderOf, nameOf } from '../document/paths.ts';
import { messageOf, type Bytes } from '../document/project.ts';
import type { Shelf } from './gather.ts';

const MOST_BYTES = 256 << 20;
const MOST_FILES = 20_000;

/** Files by their paths. Each is read only when it is wanted. */
export type Listing = Map<string, () => Promise<Bytes>>;

/** Windows writes backslashes in archives, and macOS splits accented letters in two. */
function tidyPath(path: string): string {
  return normalizePath(path.replaceAll('\\', '/')).normalize();
}

function checkSize(path: string, size: number): void {
  if (size > MOST_BYTES) throw new Error(`${path}: is over the limit of ${MOST_BYTES >> 20} MiB`);
}

function add(listing: Listing, path: string, read: () => Promise<Bytes>): void {
  if (listing.size === MOST_FILES) {
    throw new Error(`That is more than ${MOST_FILES} files. Choose a smaller folder.`);
  }
  listing.set(tidyPath(path), read);
}

/** What version control, package managers and macOS leave among people's files. */
function isClutter(name: string): boolean {
  return /^\.[^.]/.test(name) || name === '__MACOSX' || name === 'node_modules';
}

export async function bytesOf(file: File): Promise<Bytes> {
  checkSize(file.name, file.size);
  return new Uint8Array(await file.arrayBuffer());
}

function addArchive(listing: Listing, name: string, archive: Bytes): void {
  const extract = (path: string, size: number): Promise<Bytes> => {
    checkSize(path, size);
    const [bytes] = Object.values(unzipSync(archive, { filter: (entry) => entry.name === path }));
    return Promise.resolve(new Uint8Array(bytes ?? []));
  };
  try {
    unzipSync(archive, {
      filter: ({ name: path, originalSize }) => {
        if (!path.endsWith('/') && !tidyPath(path).split('/').some(isClutter)) {
          add(listing, path, () => extract(path, originalSize));
        }
        return false;
      },
    });
  } catch (error) {
    throw new Error(`${name}: ${messageOf(error)}`, { cause: error });
  }
}

export async function listFiles(files: readonly File[]): Promise<Listing> {
  const listing: Listing = new Map();
  for (const file of files) {
    const path = file.webkitRelativePath.replace(/^[^/]*\//, '') || file.name;
    if (/\.zip$/i.test(path) && !file.webkitRelativePath) {
      addArchive(listing, path, await bytesOf(file));
    } else if (!path.split('/').some(isClutter)) {
      add(listing, path, () => bytesOf(file));
    }
  }
  return listing;
}

export async function listFolder(folder: FileSystemDirectoryHandle): Promise<Listing> {
  const listing: Listing = new Map();
  const walk = async (parent: FileSystemDirectoryHandle, prefix: string): Promise<void> => {
    for await (const [name, entry] of parent.entries()) {
      if (isClutter(name)) continue;
      if (entry instanceof FileSystemFileHandle) {
        add(listing, prefix + name, async () => bytesOf(await entry.getFile()));
      } else {
        await walk(entry as FileSystemDirectoryHandle, `${prefix}${name}/`);
      }
    }
  };
  await walk(folder, '');
  return listing;
}

async function addDroppedEntry(listing: Listing, entry: FileSystemEntry): Promise<void> {
  if (isClutter(entry.name)) return;
  if (entry.isFile) {
    const file = (): Promise<File> => new Promise((entry as FileSystemFileEntry).file.bind(entry));
    add(listing, entry.fullPath.slice(1), async () => bytesOf(await file()));
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const readSome = (): Promise<FileSystemEntry[]> => new Promise(reader.readEntries.bind(reader));
  for (let some = await readSome(); some.length > 0; some = await readSome()) {
    for (const child of some) await addDroppedEntry(listing, child);
  }
}

export async function listDrop(drop: DataTransfer): Promise<Listing> {
  const entries = [...drop.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return listFiles([...drop.files]);
  const listing: Listing = new Map();
  for (const entry of entries) await addDroppedEntry(listing, entry);
  return listing;
}

/** Resolves to no files if the picker is closed. */
export function pickFiles(
  options: Partial<Pick<HTMLInputElement, 'accept' | 'multiple' | 'webkitdirectory'>>,
): Promise<File[]> {
  const input = Object.assign(document.createElement('input'), { type: 'file' }, options);
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => {
      resolve([...(input.files ?? [])]);
    };
    input.click();
  });
}

export function shelfOf(listing: Listing): Shelf {
  return async (path) => listing.get(tidyPath(path))?.();
}

/** Files that were picked one by one have lost their folders, so their names must do. */
export function looseShelfOf(listing: Listing): Shelf {
  const isFlat = [...listing.keys()].every((path) => folderOf(path) === '');
  const takenBy = new Map<string, string>();
  return async (wanted) => {
    const path = tidyPath(wanted);
    const name = nameOf(path);
    if (listing.has(path) || !isFlat) return listing.get(path)?.();
    if (!listing.has(name)) return undefined;
    const rival = takenBy.get(name) ?? path;
    if (rival !== path) {
      throw new Error(`${name} could be ${rival} or ${path}. Open the whole folder instead.`);
    }
    takenBy.set(name, path);
    return listing.get(name)?.();
  };
}
