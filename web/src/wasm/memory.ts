// The module's memory. Growing it empties every view of it, so none is kept across a call into C.
import { FavillaError } from '../error.js';

/* eslint-disable-next-line @typescript-eslint/no-explicit-any -- generated/c.ts gives them types */
type Exports = Record<string, (...values: any[]) => any>;

export interface Struct<Value, Input = Value> {
  size: number;
  read(at: number): Value;
  write(at: number, value: Input): void;
}

/** Structs to copy as a C array. */
export class Many<Input> {
  constructor(readonly items: readonly Input[]) {}
}

const SCRATCH_BYTES = 1 << 16;
const ALIGNMENT = 8;

let exports: Exports | undefined;
let memory: WebAssembly.Memory;
let bytes = new Uint8Array();
let view = new DataView(bytes.buffer);

let errorAt = 0;
let scratchTop = 0;
let scratchEnd = 0;
/** Temporary blocks that the scratch stack had no room for. */
const spills: { mark: number; address: number }[] = [];

export function attach(instance: WebAssembly.Instance, errorSize: number): void {
  exports = instance.exports as Exports;
  memory = instance.exports.memory as WebAssembly.Memory;
  exports._initialize();
  errorAt = allocate(errorSize);
  scratchTop = allocate(SCRATCH_BYTES);
  scratchEnd = scratchTop + SCRATCH_BYTES;
}

export function exported(): Exports {
  if (!exports) {
    throw new FavillaError('invalid', 'Favilla is not loaded yet: call `await init()` first');
  }
  return exports;
}

export function errorAddress(): number {
  return errorAt;
}

/** All of the memory, as it is now. */
function heap(): Uint8Array<ArrayBuffer> {
  if (bytes.length === 0) {
    exported();
    bytes = new Uint8Array(memory.buffer);
    view = new DataView(memory.buffer);
  }
  return bytes;
}

function data(): DataView {
  heap();
  return view;
}

export const getUint8 = (at: number): number => data().getUint8(at);
export const getUint16 = (at: number): number => data().getUint16(at, true);
export const getUint32 = (at: number): number => data().getUint32(at, true);
export const getInt32 = (at: number): number => data().getInt32(at, true);
export const getBigInt64 = (at: number): bigint => data().getBigInt64(at, true);
export const getFloat32 = (at: number): number => data().getFloat32(at, true);
export const getFloat64 = (at: number): number => data().getFloat64(at, true);

export const setUint8 = (at: number, n: number): void => data().setUint8(at, n);
export const setUint16 = (at: number, n: number): void => data().setUint16(at, n, true);
export const setUint32 = (at: number, n: number): void => data().setUint32(at, n, true);
export const setInt32 = (at: number, n: number): void => data().setInt32(at, n, true);
export const setBigInt64 = (at: number, n: bigint): void => data().setBigInt64(at, n, true);
export const setFloat32 = (at: number, n: number): void => data().setFloat32(at, n, true);
export const setFloat64 = (at: number, n: number): void => data().setFloat64(at, n, true);

export const bytesAt = (at: number, count: number): Uint8Array<ArrayBuffer> =>
  new Uint8Array(heap().buffer, at, count);
export const floatsAt = (at: number, count: number): Float32Array<ArrayBuffer> =>
  new Float32Array(heap().buffer, at, count);
export const uintsAt = (at: number, count: number): Uint32Array<ArrayBuffer> =>
  new Uint32Array(heap().buffer, at, count);

export function outOfMemory(): never {
  throw new FavillaError('memory', 'out of memory');
}

export function allocate(size: number): number {
  const address = size < 2 ** 31 ? (exported().malloc(Math.max(size, 1)) as number) : 0;
  return address || outOfMemory();
}

export function free(address: number): void {
  exported().free(address);
}

// Temporary memory is a stack: `release` frees all that was taken since a `mark`.

export function mark(): number {
  return scratchTop;
}

export function release(to: number): void {
  while (spills.length > 0 && spills[spills.length - 1].mark >= to) {
    free(spills[spills.length - 1].address);
    spills.pop();
  }
  scratchTop = to;
}

/** Runs `work`, and then frees the temporary memory that it took. */
export function scoped<Result>(work: () => Result): Result {
  const start = mark();
  try {
    return work();
  } finally {
    release(start);
  }
}

/** Temporary memory that holds anything. */
function reserve(size: number): number {
  const address = scratchTop;
  if (address + size < scratchEnd) {
    scratchTop += (size + ALIGNMENT) & -ALIGNMENT;
    return address;
  }
  const spill = { mark: scratchTop, address: allocate(size) };
  spills.push(spill);
  scratchTop += ALIGNMENT;
  return spill.address;
}

/** Temporary memory that holds zeroes. */
export function temporary(size: number): number {
  const address = reserve(size);
  heap().fill(0, address, address + size);
  return address;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export function putString(text: string | null): number {
  if (text === null) {
    return 0;
  }
  if (typeof text !== 'string' || text.includes('\0')) {
    throw new FavillaError('invalid', `expected text with no NUL, not ${JSON.stringify(text)}`);
  }
  const room = 3 * text.length;
  const address = reserve(room + 1);
  setUint8(address + encoder.encodeInto(text, bytesAt(address, room)).written, 0);
  return address;
}

export function getString(at: number): string | null {
  return at === 0 ? null : decoder.decode(heap().subarray(at, heap().indexOf(0, at)));
}

export function putBytes(source: number | null | ArrayBufferView): number {
  if (source === null || typeof source === 'number') {
    return source ?? 0;
  }
  if (source.buffer === heap().buffer) {
    return source.byteOffset;
  }
  const address = reserve(source.byteLength);
  heap().set(new Uint8Array(source.buffer, source.byteOffset, source.byteLength), address);
  return address;
}

export function putStruct<Input>(struct: Struct<unknown, Input>, value: Input): number {
  const address = temporary(struct.size);
  struct.write(address, value);
  return address;
}

export function putStructs<Input>(
  struct: Struct<unknown, Input>,
  source: number | null | NoInfer<Input> | Many<NoInfer<Input>>,
): number {
  if (source === null || typeof source === 'number') {
    return (source as number | null) ?? 0;
  }
  if (!(source instanceof Many)) {
    return putStruct(struct, source);
  }
  const address = temporary(struct.size * source.items.length);
  source.items.forEach((item, index) => struct.write(address + index * struct.size, item));
  return address;
}

export function list<Item>(count: number, make: (index: number) => Item): Item[] {
  const items = [];
  for (let index = 0; index < count; index++) {
    items.push(make(index));
  }
  return items;
}

export function getStructs<Value>(
  struct: Struct<Value, never>,
  at: number,
  count: number,
): Value[] {
  return list(count, (index) => struct.read(at + index * struct.size));
}

export function getStrings(at: number, count: number): string[] {
  return list(count, (index) => getString(getUint32(at + 4 * index)) ?? '');
}

/** The struct that `call` writes to the address that it is given, unless it returns false. */
export function written<Value>(
  struct: Struct<Value, never>,
  call: (address: number) => boolean,
): Value | undefined {
  return scoped(() => {
    const address = temporary(struct.size);
    return call(address) ? struct.read(address) : undefined;
  });
}

/** Fills `floats` with what `call` writes to the address that it is given. */
export function writeThrough(floats: Float32Array, call: (address: number) => unknown): void {
  scoped(() => {
    const address = reserve(floats.byteLength);
    call(address);
    floats.set(floatsAt(address, floats.length));
  });
}

export const isArray = Array.isArray as (value: unknown) => value is readonly unknown[];

// WebAssembly would wrap or round a number that is not of its C type, and say nothing.

function notWhole(value: number, name: string, range: string): never {
  throw new FavillaError('invalid', `${name} must be a whole number ${range}, not ${value}`);
}

export function signed(value: number, name: string): number {
  return (value | 0) === value ? value : notWhole(value, name, 'that fits 32 bits');
}

/** The bit operators give negative numbers, so those stand for their bits. */
export function unsigned(value: number, name: string): number {
  return value >>> 0 === value ? value : signed(value, name);
}

export function long(value: number, name: string): bigint {
  return BigInt(Number.isSafeInteger(value) ? value : notWhole(value, name, 'that fits 53 bits'));
}

export function enumValue(values: Record<string, number>, key: string, name: string): number {
  if (!Object.hasOwn(values, key)) {
    const keys = Object.keys(values).join(', ');
    throw new FavillaError('invalid', `${name} must be one of ${keys}, not "${key}"`);
  }
  return values[key];
}

export function enumName<Key extends string>(values: Record<Key, number>, value: number): Key {
  for (const key in values) {
    if (values[key] === value) {
      return key;
    }
  }
  throw new FavillaError('invalid', `the wasm module gave an unknown value, ${value}`);
}
