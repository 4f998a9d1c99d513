import { locating } from './error.js';
import * as files from './files.js';
import * as c from './generated/c.js';
import { type FileContents, type Json, parseJson } from './json.js';
import { type Material, readMaterial } from './material.js';
import type { Palette } from './palette.js';
import { report } from './wasm/failure.js';
import { hookAddresses, withHook } from './wasm/hooks.js';
import * as m from './wasm/memory.js';
import { Owner } from './wasm/owner.js';
import { getTree, putTree } from './wasm/tree.js';

export interface EffectOptions {
  /** The effect's own path. It starts each message, and the paths in the effect are joined to it. */
  path?: string;
  /** Gives the palette files that the effect names. */
  files?: files.ReadFileNow;
}

export interface LoadOptions {
  /** Reads files in place of `fetch`, or under Node.js the disk. */
  read?: files.ReadFile;
}

/** Gives `work` a tree loader for the core, and frees the trees afterwards. */
function withLoader<Result>(
  read: files.ReadFileNow | undefined,
  work: (loader: c.TreeLoaderInput) => Result,
): Result {
  function load(pathAt: number, failure: number): number {
    const path = m.getString(pathAt) ?? '';
    try {
      return putTree(parseJson(files.readNow(read, path), path));
    } catch (error) {
      report(error, failure);
      return 0;
    }
  }
  return m.scoped(() => withHook(load, (user) => work({ load: hookAddresses().loadTree, user })));
}

/**
 * A checked, compiled effect. An edit that fails changes nothing. Live instances take up the rest
 * at their next step, and keep their particles.
 */
export class Effect extends Owner {
  #edits = 0;

  private constructor(address: number) {
    super(address, c.fv_effect_release);
  }

  /** From what an effect file holds, as plain objects and arrays. */
  static from(data: unknown, { path, files }: EffectOptions = {}): Effect {
    const create = (loader: c.TreeLoaderInput): number =>
      c.fv_effect_from_tree(putTree(data), { path, loader });
    return new Effect(locating(path, () => withLoader(files, create)));
  }

  /** From the text or the bytes of an effect file. */
  static parse(contents: FileContents, options: EffectOptions = {}): Effect {
    return Effect.from(parseJson(contents, options.path), options);
  }

  /** Reads an effect file and its palettes. Under Node.js, `source` may be a path. */
  static async load(source: string | URL, { read }: LoadOptions = {}): Promise<Effect> {
    const { path, contents } = await files.readFirst(source, read);
    const data = parseJson(contents, path);
    return files.withFiles(read ?? files.readPath, (files) => Effect.from(data, { path, files }));
  }

  get path(): string | undefined {
    return c.fv_effect_path(this.address) ?? undefined;
  }

  /** In order, with names for those that the file gives none. */
  get emitterNames(): string[] {
    const names: string[] = [];
    for (let name; (name = c.fv_effect_emitter_name(this.address, names.length)) !== null;) {
      names.push(name);
    }
    return names;
  }

  /** One for each emitter, and then one for each kind of decal. They last until the next edit. */
  get materials(): Material[] {
    const edits = this.#edits;
    const isCurrent = (): boolean => !this.isDisposed && this.#edits === edits;
    return m.list(c.fv_effect_material_count(this.address), (index) =>
      readMaterial(c.fv_effect_material(this.address, index), isCurrent),
    );
  }

  /** The mesh files that its shapes need, for `World.setShapeMesh`. */
  get shapeMeshes(): string[] {
    const paths = this.emitterNames.map((_, index) => c.fv_effect_shape_mesh(this.address, index));
    return [...new Set(paths.filter((path) => path !== null))];
  }

  /** The value at a path such as `emitters["sparks"].spawn.rate`, with its defaults filled in. */
  get(path = ''): Json {
    return getTree(
      locating(this.path, () => c.fv_effect_get(this.address, path)),
      true,
    );
  }

  /** `null` resets a field or removes an item, and an index one past the end appends. */
  set(path: string, value: unknown, { files }: Pick<EffectOptions, 'files'> = {}): void {
    locating(this.path, () =>
      withLoader(files, (loader) => c.fv_effect_set(this.address, path, putTree(value), loader)),
    );
    this.#edits++;
  }

  /** Recolours every instance that has no palette of its own in this slot. */
  setPalette(slot: string, palette: Palette): void {
    locating(this.path, () => c.fv_effect_set_palette(this.address, slot, palette.address));
    this.#edits++;
  }

  /** Takes the contents and the path of `source`, as one edit. This is how to reload. */
  assign(source: Effect): void {
    c.fv_effect_assign(this.address, source.address);
    this.#edits++;
  }

  /** Later edits of either leave the other alone. */
  clone(): Effect {
    return new Effect(c.fv_effect_clone(this.address));
  }

  /** What its file would hold. Fields at their defaults are left out. */
  toJSON(): Json {
    return getTree(c.fv_effect_get(this.address, ''), false);
  }
}
