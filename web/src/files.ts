// Getting the files that effects name. The core asks for each one and cannot wait, so a load tries
// again whenever it has had to fetch one.
import { FavillaError, messageOf } from './error.js';
import * as c from './generated/c.js';
import type { FileContents } from './json.js';
import * as m from './wasm/memory.js';

/**
 * Gives the file at a path, or throws. A path is the one in the effect, joined to the effect's own
 * folder, with any `..` worked out.
 */
export type ReadFile = (path: string) => FileContents | Promise<FileContents>;

/** The same, for files that are at hand. It may return undefined for one that is not. */
export type ReadFileNow = (path: string) => FileContents | undefined;

const ORIGIN = /^(https?|file):\/\/[^/]*/i;

/** The path of the file that `name` means when it stands in the file `from`. */
export function resolvePath(from: string | undefined, name: string): string {
  return m.scoped(() => {
    const capacity = 3 * ((from ?? '').length + name.length) + 1;
    const path = m.temporary(capacity);
    c.fv_resolve_path(from ?? null, name, path, capacity);
    return normalizePath(m.getString(path) ?? '');
  });
}

/** Works out each `.` and `..` that it can, so that one file has one path. */
export function normalizePath(path: string): string {
  const origin = ORIGIN.exec(path)?.[0] ?? '';
  const rest = path.slice(origin.length);
  const isRooted = rest.startsWith('/');
  const names: string[] = [];
  for (const name of rest.split('/')) {
    if (name === '..' && (isRooted || (names.at(-1) ?? '..') !== '..')) {
      names.pop();
    } else if (name !== '.' && name !== '') {
      names.push(name);
    }
  }
  return origin + (isRooted ? '/' : '') + names.join('/');
}

/** Paths are plain text, as in an effect: `%`, `?` and `#` are characters of a name. */
function urlOf(path: string): string {
  const origin = ORIGIN.exec(path)?.[0] ?? '';
  return origin + path.slice(origin.length).split('/').map(encodeURIComponent).join('/');
}

/** Node.js's file system, if that is where this runs. An import would trouble bundlers. */
function fileSystem(): typeof import('node:fs/promises') | undefined {
  const isNode = typeof document === 'undefined' && typeof process !== 'undefined';
  return isNode ? process.getBuiltinModule('node:fs/promises') : undefined;
}

function isUrl(source: string | URL): boolean {
  return source instanceof URL || ORIGIN.test(source) || !fileSystem();
}

/** Fetches a URL. Under Node.js, it also reads paths and `file:` URLs. */
export async function readFile(source: string | URL): Promise<Uint8Array<ArrayBuffer>> {
  const disk = fileSystem();
  if (disk && (!isUrl(source) || String(source).startsWith('file:'))) {
    return disk.readFile(isUrl(source) ? new URL(source) : source);
  }
  const response = await fetch(source);
  if (!response.ok) {
    throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
  }
  return new Uint8Array(await response.arrayBuffer());
}

/** The ReadFile that is used where none is given. */
export const readPath: ReadFile = (path) => readFile(isUrl(path) ? urlOf(path) : path);

/** The path that stands for a URL in messages, and that the paths in its file are joined to. */
function pathOf(source: string | URL): string {
  if (!isUrl(source)) {
    return String(source);
  }
  const text = String(source);
  if (/^(blob|data):/.test(text)) {
    return text.slice(0, 'blob:'.length);
  }
  // A `%` that starts no escape is itself.
  return text.replace(/[?#].*/s, '').replace(/(%[\da-f]{2})+/gi, decodeURIComponent);
}

function cannotRead(error: unknown, file: string): FavillaError {
  return new FavillaError('file', `cannot read: ${messageOf(error)}`, { file });
}

/** Calls `read` as its type promises. A failure names the file. */
export async function readNamed(read: ReadFile, path: string): Promise<FileContents> {
  try {
    return await read(normalizePath(path));
  } catch (error) {
    throw cannotRead(error, path);
  }
}

/** The file that a load starts from. With a ReadFile, a string is a path for that. */
export async function readFirst(
  source: string | URL,
  read: ReadFile | undefined,
): Promise<{ path: string; contents: FileContents }> {
  const path = read && typeof source === 'string' ? source : pathOf(source);
  return { path, contents: await readNamed(read ?? (() => readFile(source)), path) };
}

/** For a hook of the core. A failure names the file. */
export function readNow(read: ReadFileNow | undefined, path: string): FileContents {
  let contents;
  try {
    contents = read?.(normalizePath(path));
  } catch (error) {
    throw cannotRead(error, path);
  }
  if (contents === undefined) {
    throw cannotRead(read ? 'there is no such file' : 'no `files` were given', path);
  }
  return contents;
}

/** Runs `attempt` until it no longer fails for want of a file that `read` has yet to be asked for. */
export async function withFiles<Result>(
  read: ReadFile,
  attempt: (files: ReadFileNow) => Result,
): Promise<Result> {
  const answers = new Map<string, PromiseSettledResult<FileContents>>();
  for (;;) {
    const wanted: string[] = [];
    try {
      return attempt((path) => {
        const answer = answers.get(path);
        if (answer?.status === 'rejected') {
          throw answer.reason;
        }
        if (!answer) {
          wanted.push(path);
        }
        return answer?.value;
      });
    } catch (error) {
      if (wanted.length === 0) {
        throw error;
      }
    }
    const results = await Promise.allSettled(wanted.map(async (path) => read(path)));
    results.forEach((result, index) => answers.set(wanted[index], result));
  }
}

export function bytesOf(contents: FileContents): Uint8Array<ArrayBuffer> {
  return typeof contents === 'string'
    ? new TextEncoder().encode(contents)
    : new Uint8Array(contents as ArrayBuffer);
}
