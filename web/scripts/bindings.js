// Writes src/generated/c.ts: a typed wrapper for each C function, struct, enum and constant that
// the package mentions as `c.NAME`. Beside it goes the list of functions for the linker to export.
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { readHeaders } from './headers.js';
import { camelCase, marshal, typeName } from './marshal.js';
import { writeIfChanged } from './write.js';

/** @import { Constant, Prototype, Struct } from './headers.js' */

/** src/wasm/memory.ts calls these itself. */
const ALWAYS_EXPORTED = ['malloc', 'free'];

const headers = readHeaders();

/** It grows as the code that is written refers to more. */
const used = new Set(
  readdirSync('src', { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.ts') && !path.startsWith('generated'))
    .flatMap((path) => readFileSync(`src/${path}`, 'utf8').match(/(?<=\bc\.)fv_\w+/gi) ?? [])
    .sort(),
);

/**
 * Names lose the start that they share: FV_BLEND_HARD_LIGHT is 'hard_light'.
 * @param {string} name
 * @param {Constant[]} constants
 */
function enumCode(name, constants) {
  let start = constants[0].name;
  while (!start.endsWith('_') || !constants.every((constant) => constant.name.startsWith(start))) {
    start = start.slice(0, -1);
  }
  const members = constants
    .map(({ name, value }) => ({ key: name.slice(start.length).toLowerCase(), value }))
    .filter(({ key }) => !/(^|_)count$/.test(key));
  return `
export type ${typeName(name)} = ${members.map(({ key }) => `'${key}'`).join(' | ')};
export const ${name} = { ${members.map(({ key, value }) => `'${key}': ${value}`).join(', ')} };`;
}

/**
 * Members that are left out stay zero. A vector must be whole, and may be given as an array.
 * @param {Struct} struct
 */
function structCode({ name, size, fields }) {
  const type = typeName(name);
  const members = fields.map((field) => ({
    ...marshal(field.type, headers, used),
    key: camelCase(field.name),
    at: `at + ${field.offset}`,
    offset: field.offset,
    comment: field.comment ? `/** ${field.comment} */ ` : '',
  }));
  /** @type {(line: (member: (typeof members)[0], index: number) => string) => string} */
  const each = (line) => members.map((member, index) => `\n    ${line(member, index)}`).join('');
  const isVector = fields.every((field) => field.type === 'double' && field.name.length === 1);
  const input = isVector
    ? `Readonly<${type}> | readonly [${members.map(() => 'number').join(', ')}]`
    : `{${each((m) => `${m.comment}readonly ${m.key}?: ${m.input};`)}\n}`;
  const writes = isVector
    ? each((m, index) => `${m.write(m.at, `m.isArray(v) ? v[${index}] : v.${m.key}`, m.key)};`)
    : each((m) => `if (v.${m.key} !== undefined) ${m.write(m.at, `v.${m.key}`, m.key)};`);
  return `
export interface ${type} {${each((m) => `${m.comment}${m.key}: ${m.type};`)}\n}
export type ${type}Input = ${input};
export const ${name} = {
  size: ${size},
  offsets: { ${members.map((m) => `${m.key}: ${m.offset}`).join(', ')} },
  read: (at: number): ${type} => ({${each((m) => `${m.key}: ${m.read(m.at)},`)}\n  }),
  write(at: number, v: ${type}Input): void {${writes}\n  },
};`;
}

/**
 * What a call copies in lasts until it returns. A function that takes an fv_error throws it.
 * @param {string} name
 * @param {Prototype} prototype
 */
function functionCode(name, { result, parameters }) {
  const returned = result === 'void' ? undefined : marshal(result, headers, used);
  const throws = parameters.at(-1)?.type === 'fv_error *';
  const given = parameters
    .slice(0, throws ? -1 : undefined)
    .map(({ name, type }) => ({ ...marshal(type, headers, used), name: camelCase(name) }));
  const values = given.map(({ name, pass }) => pass(`${name}_`, name));
  if (returned?.isStruct) {
    values.unshift('result');
  }
  if (throws) {
    values.push('m.errorAddress()');
  }
  const call = `m.exported().${name}(${values.join(', ')})`;
  const checked = throws ? `succeeded(${call})` : call;
  let body = returned ? `return ${returned.take(checked)};` : `${checked};`;
  if (returned?.isStruct) {
    body = `const result = m.temporary(${returned.size}); ${call}; return ${returned.take('result')};`;
  }
  if (/m\.(put|temporary)/.test(body)) {
    body = `const mark = m.mark();\n  try { ${body} } finally { m.release(mark); }`;
  }
  const inputs = given.map(({ name, input }) => `${name}_: ${input}`).join(', ');
  return `\nexport function ${name}(${inputs}): ${returned?.type ?? 'void'} {\n  ${body}\n}`;
}

/** @param {string} name */
function codeFor(name) {
  const struct = headers.structs.get(name);
  const constants = headers.enums.get(name);
  const prototype = headers.functions.get(name);
  const code =
    (struct && structCode(struct)) ??
    (constants && enumCode(name, constants)) ??
    (prototype && functionCode(name, prototype));
  if (code === undefined && !headers.constants.has(name)) {
    throw new Error(`the package mentions c.${name}, which no header declares`);
  }
  return code ?? `\nexport const ${name} = ${headers.constants.get(name)};`;
}

let code = `// Written by scripts/bindings.js from the C headers.
import { succeeded } from '../wasm/failure.js';
import * as m from '../wasm/memory.js';
`;
for (const name of used) {
  code += `${codeFor(name)}\n`;
}
const exported = [...ALWAYS_EXPORTED, ...[...used].filter((name) => headers.functions.has(name))];

mkdirSync('src/generated', { recursive: true });
writeIfChanged('src/generated/c.ts', code);
writeIfChanged(
  'src/generated/exports.txt',
  exported.map((name) => `-Wl,--export=${name}\n`).join(''),
);
