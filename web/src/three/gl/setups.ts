// From a material to all that drawing it takes.
import type { Texture } from 'three';
import { FavillaError } from '../../error.js';
import type { Material } from '../../material.js';
import { Pipeline, type ShaderFlag } from '../../pipeline.js';
import type { Shader, ShaderInput } from '../../shader.js';
import type { Assets } from '../assets.js';
import type { Context } from './context.js';
import { type MeshBuffers, Meshes } from './meshes.js';
import { type Program, Programs } from './programs.js';
import { type Sampled, Textures } from './textures.js';

/** What the painters of one `Effects` share. */
export interface Shared {
  assets: Assets;
  uniforms: Map<string, number | ArrayLike<number>>;
  textures: Map<string, Texture>;
  report: (error: FavillaError) => void;
}

export interface Setup extends Program {
  material: Material;
  shader?: Shader;
  /** For a first pass that writes depth. */
  opaqueProgram?: WebGLProgram;
  /** The material's, and then the shader's own by slot. */
  textures: Sampled[];
  mesh?: MeshBuffers;
}

type Compiled = Omit<Setup, 'textures' | 'mesh'>;

export class Setups {
  readonly programs: Programs;
  readonly textures: Textures;
  readonly meshes: Meshes;
  /** By path: what is drawn while an edit of a shader does not compile. */
  readonly #lastGood = new Map<string, Shader>();

  constructor(
    context: Context,
    private readonly shared: Shared,
  ) {
    this.programs = new Programs(context);
    this.textures = new Textures(context, shared.assets);
    this.meshes = new Meshes(context.gl, shared.assets);
  }

  /** Undefined if a file has yet to load, or something has failed, which `report` is told. */
  find(material: Material, flags: ShaderFlag[], report = this.shared.report): Setup | undefined {
    try {
      const texture = this.#mainTexture(material);
      const mesh = material.type === 'mesh' ? this.meshes.find(material) : undefined;
      const compiled = this.#compileLatest(material, flags, report);
      const inputs = compiled?.shader?.inputs.filter(({ kind }) => kind === 'texture') ?? [];
      const textures = [texture, ...inputs.map((input) => this.#ownTexture(material, input))];
      const isWhole = compiled && (mesh !== undefined || material.type !== 'mesh');
      return isWhole && textures.every((found) => found !== undefined)
        ? { ...compiled, textures, mesh }
        : undefined;
    } catch (error) {
      if (!(error instanceof FavillaError)) {
        throw error;
      }
      report(error);
      return undefined;
    }
  }

  dispose(): void {
    this.programs.dispose();
    this.textures.dispose();
    this.meshes.dispose();
  }

  #compileLatest(
    material: Material,
    flags: ShaderFlag[],
    report: Shared['report'],
  ): Compiled | undefined {
    const path = material.shader;
    const shader = path === null ? undefined : this.shared.assets.shaders.find(path);
    if (path !== null && !shader) {
      return undefined;
    }
    const latest = this.#compile(material, shader, flags);
    if (!(latest instanceof FavillaError)) {
      if (path !== null && shader) {
        this.#lastGood.set(path, shader);
      }
      return latest;
    }
    report(latest);
    const older = path === null ? undefined : this.#lastGood.get(path);
    const fallback = older && this.#compile(material, older, flags);
    return fallback instanceof FavillaError ? undefined : fallback;
  }

  #compile(
    material: Material,
    shader: Shader | undefined,
    flags: ShaderFlag[],
  ): Compiled | FavillaError {
    const pipeline = new Pipeline(material, shader, flags);
    const program = this.programs.get(pipeline);
    if (program instanceof FavillaError) {
      return program;
    }
    const opaque = pipeline.writesDepth
      ? this.programs.get(new Pipeline(material, shader, [...flags, 'opaque_part']))
      : undefined;
    return opaque instanceof FavillaError
      ? opaque
      : { ...program, material, shader, opaqueProgram: opaque?.program };
  }

  #mainTexture(material: Material): Sampled | undefined {
    const { texture: path, builtin, blend, filter, mesh } = material;
    const use = blend === 'premultiplied' ? blend : 'color';
    const texture = path === null ? this.textures.builtin(builtin) : this.textures.file(path, use);
    const repeats = builtin === 'noise' || mesh !== null;
    return texture && { texture, sampler: this.textures.sampler(filter === 'nearest', repeats) };
  }

  #ownTexture(material: Material, { name }: ShaderInput): Sampled | undefined {
    const lent = this.shared.textures.get(name);
    if (lent) {
      const texture = this.textures.lent(lent);
      return texture && { texture, sampler: null };
    }
    const named = material.textures.find((texture) => texture.name === name);
    const { texture: path = null, builtin = 'none' } = named ?? {};
    const texture =
      path === null ? this.textures.builtin(builtin) : this.textures.file(path, 'data');
    // The built-in sprites would show their neighbours.
    const repeats = path !== null || builtin === 'noise';
    return (
      texture && { texture, sampler: this.textures.sampler(material.filter === 'nearest', repeats) }
    );
  }
}
