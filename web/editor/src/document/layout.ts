// JSON text in the manner of the library's own files: what fits on a line stays on one.
import { isList, isObject, type Json } from './json.ts';

const COLUMNS = 100;

/** Each item of a list or an object, with what is written before it. */
function itemsOf(value: Json): [label: string, item: Json][] {
  if (isList(value)) return value.map((item) => ['', item]);
  if (!isObject(value)) return [];
  return Object.entries(value).map(([key, item]) => [`${JSON.stringify(key)}: `, item ?? null]);
}

function onOneLine(value: Json): string {
  const items = itemsOf(value).map(([label, item]) => label + onOneLine(item));
  if (items.length === 0) return JSON.stringify(value);
  return isList(value) ? `[${items.join(', ')}]` : `{ ${items.join(', ')} }`;
}

function onLines(value: Json, indent: string): string {
  const inner = `${indent}  `;
  const lines = itemsOf(value).map(([label, item]) => {
    const line = inner + label + onOneLine(item);
    const canStay = line.length < COLUMNS || itemsOf(item).length === 0;
    return canStay ? line : inner + label + onLines(item, inner);
  });
  const [open, close] = isList(value) ? ['[', ']'] : ['{', '}'];
  return `${open}\n${lines.join(',\n')}\n${indent}${close}`;
}

export function layOut(file: Json): string {
  return `${onLines(file, '')}\n`;
}
