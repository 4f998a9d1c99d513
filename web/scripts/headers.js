// Asks Clang what the C headers declare, and how WebAssembly lays it out.
import { execFileSync } from 'node:child_process';

/**
 * @typedef {{ name: string, type: string }} Variable
 * @typedef {Variable & { offset: number, comment: string }} Field
 * @typedef {{ name: string, size: number, fields: Field[] }} Struct
 * @typedef {{ name: string, value: number }} Constant
 * @typedef {{ result: string, parameters: Variable[] }} Prototype
 * @typedef {object} Headers
 * @property {Map<string, Struct>} structs
 * @property {Map<string, Constant[]>} enums
 * @property {Map<string, Prototype>} functions
 * @property {Map<string, number>} constants Macros that are plain numbers, and unnamed enums.
 *
 * @typedef {object} Node One of Clang's syntax tree.
 * @property {string} kind
 * @property {string} [name]
 * @property {{ qualType: string }} [type]
 * @property {string} [value]
 * @property {string} [text]
 * @property {Node[]} [inner]
 */

/** @param {string[]} options */
function askClang(...options) {
  const target = ['--target=wasm32-wasi', '-nostdlibinc', '-isystem', '/usr/include/wasm32-wasi'];
  return execFileSync('clang', [...target, '-I../include', ...options, 'wasm/web.h'], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
}

/** @param {string[]} dumps */
function dump(...dumps) {
  return askClang('-fsyntax-only', ...dumps.flatMap((option) => ['-Xclang', option]));
}

/** @type {(node: Node, kind: string) => Node[]} */
const children = (node, kind) => (node.inner ?? []).filter((child) => child.kind === kind);

/** @type {(node: Node) => Variable} */
const variable = (node) => ({ name: node.name ?? '', type: node.type?.qualType ?? '' });

/** @type {(node: Node) => string} */
const textOf = (node) => node.text ?? (node.inner ?? []).map(textOf).join('');

/** The size and the members' offsets of each struct, in bytes. */
function readLayouts() {
  const text = dump('-fdump-record-layouts-complete', '-fdump-record-layouts-simple');
  const records = text.matchAll(/Type: struct (\w+)\n[^]*?Size:(\d+)[^]*?Offsets: \[(.*)\]/g);
  return new Map(
    Array.from(records, ([, name, bits, offsets]) => [
      name,
      { size: Number(bits) / 8, offsets: offsets.split(',').map((offset) => Number(offset) / 8) },
    ]),
  );
}

/** @param {Node} node */
function readEnum(node) {
  let next = 0;
  return children(node, 'EnumConstantDecl').map((constant) => {
    const value = Number(children(constant, 'ConstantExpr').at(0)?.value ?? next);
    next = value + 1;
    return { name: constant.name ?? '', value };
  });
}

function readMacros() {
  const macros = askClang('-E', '-dM').matchAll(/^#define (FV_\w+) \(?(-?[\d.e]+)f?\)?$/gm);
  return new Map(Array.from(macros, ([, name, value]) => [name, Number(value)]));
}

/** @returns {Headers} */
export function readHeaders() {
  const layouts = readLayouts();
  /** @type {Headers} */
  const headers = {
    structs: new Map(),
    enums: new Map(),
    functions: new Map(),
    constants: readMacros(),
  };
  /** @type {Node} */
  const unit = JSON.parse(dump('-ast-dump=json'));
  for (const node of unit.inner ?? []) {
    const { name, type } = variable(node);
    const layout = layouts.get(name);
    if (node.kind === 'FunctionDecl') {
      const result = type.slice(0, type.indexOf('(')).trim();
      const parameters = children(node, 'ParmVarDecl').map(variable);
      headers.functions.set(name, { result, parameters });
    } else if (node.kind === 'EnumDecl' && name) {
      headers.enums.set(name, readEnum(node));
    } else if (node.kind === 'EnumDecl') {
      readEnum(node).forEach((constant) => headers.constants.set(constant.name, constant.value));
    } else if (node.kind === 'RecordDecl' && layout && children(node, 'FieldDecl').length > 0) {
      const fields = children(node, 'FieldDecl').map((field, index) => ({
        ...variable(field),
        offset: layout.offsets[index],
        comment: children(field, 'FullComment').map(textOf).join('').trim(),
      }));
      headers.structs.set(name, { name, size: layout.size, fields });
    }
  }
  return headers;
}
