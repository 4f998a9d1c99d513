// The text of files, held to the same rules as the C library's reader.
import { FavillaError, messageOf } from './error.js';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** A file's bytes or its text. */
export type FileContents = string | Uint8Array | ArrayBuffer;

const MAX_BYTES = 16 << 20;

function decode(contents: FileContents, file: string | undefined): string {
  if ((typeof contents === 'string' ? contents.length : contents.byteLength) > MAX_BYTES) {
    throw new FavillaError('limit', 'the text is larger than the limit of 16 MiB', { file });
  }
  if (typeof contents === 'string') {
    return contents.replace(/^\ufeff/, '');
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(contents);
  } catch {
    const reason = 'the text is in another encoding, such as UTF-16 or Latin-1; save it as UTF-8';
    throw new FavillaError('invalid', reason, { file });
  }
}

function placeOf(text: string, offset: number): { line: number; column: number } {
  const lines = text.slice(0, offset).split('\n');
  return { line: lines.length, column: lines[lines.length - 1].length + 1 };
}

/** The offset just past the string that starts at `start`. */
function skipString(text: string, start: number): number {
  let at = start + 1;
  while (text[at] !== '"') {
    at += text[at] === '\\' ? 2 : 1;
  }
  return at + 1;
}

/** JSON.parse keeps the last of two members with one key, and would lose the other unseen. */
function checkKeys(text: string, file: string | undefined): void {
  const objects: Set<string>[] = [];
  let [start, end] = [0, 0]; // Of the latest string.
  for (let at = 0; at < text.length; at++) {
    if (text[at] === '"') {
      [start, end] = [at, skipString(text, at)];
      at = end - 1;
    } else if (text[at] === '{') {
      objects.push(new Set());
    } else if (text[at] === '}') {
      objects.pop();
    } else if (text[at] === ':') {
      const keys = objects[objects.length - 1];
      const key = JSON.parse(text.slice(start, end)) as string;
      if (keys.has(key)) {
        const place = { file, ...placeOf(text, start) };
        throw new FavillaError('invalid', `duplicate key ${JSON.stringify(key)}`, place);
      }
      keys.add(key);
    }
  }
}

/** Reads strict JSON in UTF-8, with or without a byte order mark. `file` is for messages. */
export function parseJson(contents: FileContents, file?: string): Json {
  const text = decode(contents, file);
  let value: Json;
  try {
    value = JSON.parse(text) as Json;
  } catch (error) {
    const [reason, offset] = messageOf(error).split(/(?: in JSON)? at position (\d+)/);
    const place = offset ? placeOf(text, Number(offset)) : {};
    throw new FavillaError('invalid', reason.replace(/\s+/g, ' '), { file, ...place });
  }
  checkKeys(text, file);
  return value;
}
