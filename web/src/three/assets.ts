// The files that materials name, each loaded once. They outlive a lost context.
import type { ParticleMesh } from '../builtins.js';
import { FavillaError, messageOf } from '../error.js';
import { bytesOf, normalizePath, type ReadFile, readNamed } from '../files.js';
import type { Material } from '../material.js';
import { Shader } from '../shader.js';
import { parseModel, toParticleMesh } from './models.js';

interface Entry<Value> {
  /** While it loads again, and if that fails, the last that there was. */
  value?: Value;
  failure?: FavillaError;
  loading?: Promise<void>;
}

export class Cache<Value> {
  readonly #entries = new Map<string, Entry<Value>>();

  constructor(
    private readonly load: (path: string) => Promise<Value>,
    private readonly report: (error: FavillaError) => void,
  ) {}

  /** For a draw, which cannot wait: undefined until it has loaded. */
  find(path: string): Value | undefined {
    const entry = this.#entry(path);
    if (entry.failure) {
      this.report(entry.failure);
    }
    return entry.value;
  }

  async get(path: string): Promise<Value> {
    const entry = this.#entry(path);
    for (let awaited; awaited !== entry.loading; this.#entry(path)) {
      await (awaited = entry.loading);
    }
    if (entry.failure) {
      throw entry.failure;
    }
    return entry.value as Value;
  }

  /** They load again when they are next needed. */
  forget(isStale: (path: string, entry: Entry<Value>) => boolean): void {
    for (const [path, entry] of this.#entries) {
      if (isStale(path, entry)) {
        entry.loading = entry.failure = undefined;
      }
    }
  }

  #entry(name: string): Entry<Value> {
    const path = normalizePath(name);
    const entry = this.#entries.get(path) ?? {};
    if (!entry.loading) {
      const settle = (outcome: Entry<Value>): void => {
        Object.assign(entry, entry.loading === loading ? outcome : {});
      };
      const loading = this.load(path).then(
        (value) => settle({ value }),
        (error: unknown) => settle({ failure: toFailure(error, path) }),
      );
      entry.loading = loading;
      this.#entries.set(path, entry);
    }
    return entry;
  }
}

function toFailure(error: unknown, file: string): FavillaError {
  const isNamed = error instanceof FavillaError && error.file !== undefined;
  return isNamed ? error : new FavillaError('file', messageOf(error), { file });
}

/** The browser must leave the bytes as the file has them. */
const AS_STORED: ImageBitmapOptions = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' };

export class Assets {
  readonly images: Cache<ImageBitmap>;
  readonly meshes: Cache<ParticleMesh>;
  readonly shaders: Cache<Shader>;

  constructor(read: ReadFile, report: (error: FavillaError) => void) {
    const readBytes = async (path: string): Promise<Uint8Array<ArrayBuffer>> =>
      bytesOf(await readNamed(read, path));
    this.images = new Cache(
      async (path) => createImageBitmap(new Blob([await readBytes(path)]), AS_STORED),
      report,
    );
    this.meshes = new Cache(
      async (path) => toParticleMesh(await parseModel(path, readBytes)),
      report,
    );
    this.shaders = new Cache((path) => Shader.load(path, { read }), report);
  }

  /** One promise for each file that the material names. */
  loadFor(material: Material): Promise<unknown>[] {
    const textures = [material, ...material.textures].flatMap(({ texture }) => texture ?? []);
    return [
      ...textures.map((path) => this.images.get(path)),
      ...(material.mesh === null ? [] : [this.meshes.get(material.mesh)]),
      ...(material.shader === null ? [] : [this.shaders.get(material.shader)]),
    ];
  }

  forget(name: string | undefined): void {
    const isNamed = (path: string): boolean =>
      name === undefined || normalizePath(path) === normalizePath(name);
    this.images.forget(isNamed);
    this.meshes.forget(isNamed);
    // What a shader that has not loaded includes is not known.
    this.shaders.forget(
      (_, { value, failure }) => !value || !!failure || value.files.some(isNamed),
    );
  }
}
