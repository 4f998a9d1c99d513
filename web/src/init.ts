import { FavillaError, messageOf } from './error.js';
import { readFile } from './files.js';
import * as c from './generated/c.js';
import { imports } from './wasm/hooks.js';
import { attach } from './wasm/memory.js';

/** Where favilla.wasm is, its bytes, or the module compiled. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

/** libc's snprintf brings in its file calls, which the core never makes. */
const NO_FILES = { fd_close: () => 0, fd_seek: () => 0, fd_write: () => 0 };

let loading: Promise<void> | undefined;

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (typeof source === 'string' || source instanceof URL) {
    return WebAssembly.compile(await readFile(source));
  }
  const isBytes = source instanceof ArrayBuffer || ArrayBuffer.isView(source);
  return isBytes ? WebAssembly.compile(source as BufferSource) : source;
}

async function load(source: WasmSource): Promise<void> {
  try {
    const instance = await WebAssembly.instantiate(await compile(source), {
      favilla: imports,
      wasi_snapshot_preview1: NO_FILES,
    });
    attach(instance, c.fv_error.size);
  } catch (error) {
    loading = undefined;
    throw new FavillaError('file', `cannot load favilla.wasm: ${messageOf(error)}`);
  }
}

/**
 * Loads the WebAssembly module. Await it before anything else; later calls do nothing more.
 * Node.js and the usual bundlers find the module with no `source`.
 */
export function init(source?: WasmSource): Promise<void> {
  return (loading ??= load(source ?? new URL('./favilla.wasm', import.meta.url)));
}
