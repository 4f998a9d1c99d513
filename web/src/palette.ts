import type { LoadOptions } from './effect.js';
import { locating } from './error.js';
import { readFirst } from './files.js';
import * as c from './generated/c.js';
import { type FileContents, type Json, parseJson } from './json.js';
import * as m from './wasm/memory.js';
import { Owner } from './wasm/owner.js';
import { getTree, putTree } from './wasm/tree.js';

/** @internal Linear red, green, blue and alpha for each time, of the fv_gradient at that address. */
export function sampleGradientAt(gradient: number, times: ArrayLike<number>): Float32Array {
  return m.scoped(() => {
    const colors = m.temporary(16 * times.length);
    c.fv_web_sample_gradient(gradient, Float32Array.from(times), times.length, colors);
    return m.floatsAt(colors, 4 * times.length).slice();
  });
}

/** A ramp of red, green and blue that effects and instances can share. It never changes. */
export class Palette extends Owner {
  private constructor(address: number) {
    super(address, c.fv_palette_release);
  }

  /** From what a palette file holds, or from its list of keys alone. */
  static from(data: unknown, { path }: { path?: string } = {}): Palette {
    const file = m.isArray(data) ? { favilla: c.FV_FORMAT_VERSION, palette: data } : data;
    const create = (): number => c.fv_palette_from_tree(putTree(file), path ?? null, null);
    return new Palette(locating(path, () => m.scoped(create)));
  }

  static parse(contents: FileContents, options: { path?: string } = {}): Palette {
    return Palette.from(parseJson(contents, options.path), options);
  }

  static async load(source: string | URL, { read }: LoadOptions = {}): Promise<Palette> {
    const { path, contents } = await readFirst(source, read);
    return Palette.parse(contents, { path });
  }

  /** Linear red, green, blue and alpha for each time. */
  sample(times: ArrayLike<number>): Float32Array {
    return sampleGradientAt(c.fv_palette_ramp(this.address), times);
  }

  /** What its file would hold. */
  toJSON(): Json {
    return getTree(c.fv_palette_tree(this.address), false);
  }
}
