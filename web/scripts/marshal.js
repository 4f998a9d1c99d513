// How each C type crosses between TypeScript and WebAssembly, as pieces of code. `m` in them is
// src/wasm/memory.ts.

/** @import { Headers } from './headers.js' */

/**
 * @typedef {object} Marshal
 * @property {string} type What TypeScript is given.
 * @property {string} input What it may give.
 * @property {number} size Bytes.
 * @property {(at: string) => string} read
 * @property {(at: string, value: string, name: string) => string} write
 * @property {(value: string, name: string) => string} pass As an argument.
 * @property {(raw: string) => string} take As a result.
 * @property {boolean} [isStruct] It is returned through an address.
 */

/** @param {string} name */
export const camelCase = (name) => name.replace(/_(\w)/g, (_, letter) => letter.toUpperCase());

/** @param {string} name */
export const typeName = (name) => camelCase(name.slice('fv'.length));

/**
 * A type that is one number in WebAssembly.
 * @param {string} stored As DataView names it.
 * @param {Partial<Marshal>} parts
 * @returns {Marshal}
 */
function scalar(stored, parts = {}) {
  const { type = 'number', input = type, pass = (value) => value, take = (raw) => raw } = parts;
  return {
    type,
    input,
    pass,
    take,
    size: Number(stored.replace(/\D/g, '')) / 8,
    read: (at) => take(`m.get${stored}(${at})`),
    write: (at, value, name) => `m.set${stored}(${at}, ${pass(value, name)})`,
  };
}

const unsigned = scalar('Uint32', {
  pass: (value, name) => `m.unsigned(${value}, '${name}')`,
  take: (raw) => `${raw} >>> 0`,
});

const boolean = scalar('Uint8', {
  type: 'boolean',
  pass: (value) => `(${value} ? 1 : 0)`,
  take: (raw) => `${raw} !== 0`,
});

/** @type {Record<string, Marshal | undefined>} */
const PLAIN = {
  _Bool: boolean,
  bool: boolean,
  char: scalar('Uint8'),
  fv_half: scalar('Uint16'),
  uint16_t: scalar('Uint16'),
  int: scalar('Int32', { pass: (value, name) => `m.signed(${value}, '${name}')` }),
  int32_t: scalar('Int32'),
  'unsigned int': unsigned,
  uint32_t: unsigned,
  size_t: unsigned,
  float: scalar('Float32'),
  double: scalar('Float64'),
  int64_t: scalar('BigInt64', {
    pass: (value, name) => `m.long(${value}, '${name}')`,
    take: (raw) => `Number(${raw})`,
  }),
  uint64_t: scalar('BigInt64', { type: 'bigint', take: (raw) => `BigInt.asUintN(64, ${raw})` }),
  'const char *': scalar('Uint32', {
    type: 'string | null',
    pass: (value) => `m.putString(${value})`,
    take: (raw) => `m.getString(${raw})`,
  }),
};

/**
 * @param {Marshal} item
 * @param {number} length
 * @returns {Marshal}
 */
function array(item, length) {
  const index = `i${item.size}`; // Arrays of arrays need two.
  /** @param {string} at */
  const place = (at) => `${at} + ${item.size} * ${index}`;
  return {
    ...item,
    type: `(${item.type})[]`,
    input: `ArrayLike<${item.input}>`,
    size: item.size * length,
    read: (at) => `m.list(${length}, (${index}) => ${item.read(place(at))})`,
    write: (at, value, name) =>
      `for (let ${index} = 0; ${index} < Math.min(${value}.length, ${length}); ${index}++) ` +
      item.write(place(at), `${value}[${index}]`, name),
  };
}

/**
 * A pointer is an address. In place of one to constant data, TypeScript may give the data.
 * @param {string} type
 * @param {Headers} headers
 * @param {Set<string>} used
 */
function pointer(type, headers, used) {
  const target = /^const (?:struct )?(\w+) \*$/.exec(type)?.[1];
  if (target && headers.structs.has(target)) {
    used.add(target);
    const item = `${typeName(target)}Input`;
    return scalar('Uint32', {
      input: `number | null | ${item} | m.Many<${item}>`,
      pass: (value) => `m.putStructs(${target}, ${value})`,
    });
  }
  if (target && (target === 'void' || PLAIN[target] || target === 'uint8_t')) {
    return scalar('Uint32', {
      input: 'number | null | ArrayBufferView',
      pass: (value) => `m.putBytes(${value})`,
    });
  }
  return scalar('Uint32');
}

/**
 * Adds the structs and enums that the code refers to to `used`.
 * @param {string} type As Clang spells it.
 * @param {Headers} headers
 * @param {Set<string>} used
 * @returns {Marshal}
 */
export function marshal(type, headers, used) {
  const plain = PLAIN[type];
  const [, item, length, inner] = /^([\w *]+?) ?\[(\d+)\](.*)$/.exec(type) ?? [];
  const struct = headers.structs.get(type);
  if (plain) {
    return plain;
  }
  if (item === 'char') {
    const text = scalar('Uint8', { type: 'string' });
    return { ...text, read: (at) => `m.getString(${at}) ?? ''`, write: () => '{}' };
  }
  if (item) {
    return array(marshal(item + inner, headers, used), Number(length));
  }
  if (type.includes('*')) {
    return pointer(type, headers, used);
  }
  used.add(type);
  if (headers.enums.has(type)) {
    return scalar('Int32', {
      type: typeName(type),
      pass: (value, name) => `m.enumValue(${type}, ${value}, '${name}')`,
      take: (raw) => `m.enumName(${type}, ${raw})`,
    });
  }
  if (!struct) {
    throw new Error(`no way to marshal the C type "${type}"`);
  }
  return {
    type: typeName(type),
    input: `${typeName(type)}Input`,
    size: struct.size,
    isStruct: true,
    read: (at) => `${type}.read(${at})`,
    write: (at, value) => `${type}.write(${at}, ${value})`,
    pass: (value) => `m.putStruct(${type}, ${value})`,
    take: (raw) => `${type}.read(${raw})`,
  };
}
