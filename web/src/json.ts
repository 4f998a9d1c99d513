// The text of files, held to the same rules as the C library's reader.
import { FavillaError } from './error.js';
import { findFault } from './json-syntax.js';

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

/** Reads strict JSON in UTF-8, with or without a byte order mark. `file` is for messages. */
export function parseJson(contents: FileContents, file?: string): Json {
  const text = decode(contents, file);
  const fault = findFault(text);
  if (fault) {
    throw new FavillaError('invalid', fault.reason, { file, ...placeOf(text, fault.offset) });
  }
  return JSON.parse(text) as Json;
}
