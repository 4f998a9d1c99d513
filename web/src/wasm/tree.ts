// JavaScript values as the core's trees, and back.
import { FavillaError } from '../error.js';
import * as c from '../generated/c.js';
import type { Json } from '../json.js';
import * as m from './memory.js';

/** As for files. It also ends an object that holds itself. */
const MAX_DEPTH = 64;

function putItems(entries: [string | null, unknown][], depth: number): c.TreeInput {
  if (depth >= MAX_DEPTH) {
    throw new FavillaError('limit', `lists and objects are nested more than ${MAX_DEPTH} deep`);
  }
  const items = entries.map(([key, value]) => ({ ...toNode(value, depth + 1), key }));
  return { count: items.length, items: m.putStructs(c.fv_tree, new m.Many(items)) };
}

function toNode(value: unknown, depth: number): c.TreeInput {
  if (value === null || value === undefined) {
    return { type: 'null' };
  }
  if (m.isArray(value) || ArrayBuffer.isView(value)) {
    const entries = Array.from(value as unknown[], (item): [null, unknown] => [null, item]);
    return { type: 'list', ...putItems(entries, depth) };
  }
  switch (typeof value) {
    case 'boolean':
      return { type: 'bool', boolean: value };
    case 'number':
      return { type: 'number', number: value };
    case 'string':
      return { type: 'string', string: value };
    case 'object': {
      const entries = Object.entries(value).filter(([, member]) => member !== undefined);
      return { type: 'object', ...putItems(entries, depth) };
    }
    default:
      throw new FavillaError(
        'invalid',
        `an effect holds only what JSON can, not a ${typeof value}`,
      );
  }
}

/** In temporary memory. */
export function putTree(value: unknown): number {
  return m.putStruct(c.fv_tree, toNode(value, 0));
}

function fromNode(node: c.Tree, withDefaults: boolean): Json {
  const items = m.getStructs(c.fv_tree, node.items, node.count);
  switch (node.type) {
    case 'null':
      return null;
    case 'bool':
      return node.boolean;
    case 'number':
      return node.number;
    case 'string':
      return node.string;
    case 'list':
      return items.map((item) => fromNode(item, withDefaults));
    case 'object':
      return Object.fromEntries(
        items
          .filter((member) => withDefaults || !member.isDefault)
          .map((member) => [member.key ?? '', fromNode(member, withDefaults)]),
      );
  }
}

export function getTree(at: number, withDefaults: boolean): Json {
  return fromNode(c.fv_tree.read(at), withDefaults);
}
