// What a renderer needs to draw a material. docs/drawing.md shows how the parts fit.
import { type Camera, toCamera } from './camera.js';
import { DecalBatch } from './decal-list.js';
import type { Batch } from './draw-list.js';
import { atLine, FavillaError } from './error.js';
import * as c from './generated/c.js';
import type { Material } from './material.js';
import type { Vec3Like } from './math.js';
import type { Shader } from './shader.js';
import * as m from './wasm/memory.js';
import { Owner } from './wasm/owner.js';

/** A conversion to compile in, for your textures and your framebuffer. */
export type ShaderFlag = Exclude<c.ShaderFlag, 'all_flags'>;
export type ShaderStage = c.ShaderStage;
export type GlslDialect = c.GlslDialect;
export type BlendFactors = c.BlendFactors;

/** One input of the vertex shader. `source` is a stream, or for decals an array. */
export interface Attribute extends Omit<c.Attribute, 'source'> {
  source: c.Stream | c.DecalArray;
}

/** All that a pair of shaders is made from. It lasts as long as its material. */
export class Pipeline {
  readonly #flags: number;

  constructor(
    readonly material: Material,
    readonly shader?: Shader,
    flags: readonly ShaderFlag[] = [],
  ) {
    this.#flags = flags.reduce(
      (bits, flag) => bits | m.enumValue(c.fv_shader_flag, flag, 'flag'),
      0,
    );
    if (shader) {
      c.fv_shader_note_channels(shader.address, material.address);
    }
  }

  get #input(): c.PipelineInput {
    return { material: this.material.address, shader: this.shader?.address, flags: this.#flags };
  }

  /** Pipelines with one of these have the same GLSL. */
  get programKey(): bigint {
    return c.fv_pipeline_program_key(this.#input);
  }

  /** The same, and they also have the same attributes and blend factors. */
  get key(): bigint {
    return c.fv_pipeline_key(this.#input);
  }

  /** What its shaders read. */
  get needs(): c.Need[] {
    const bits = c.fv_pipeline_needs(this.#input);
    return (Object.keys(c.fv_need) as c.Need[]).filter((need) => bits & c.fv_need[need]);
  }

  get blend(): BlendFactors {
    return c.fv_material_blend_factors(this.material.address);
  }

  /** If so, draw its batches first with `opaque_part` and depth writes, and then as usual. */
  get writesDepth(): boolean {
    return c.fv_material_writes_depth(this.material.address);
  }

  get attributes(): Attribute[] {
    const sources = this.material.type === 'decal' ? c.fv_decal_array : c.fv_stream;
    return m.scoped(() => {
      const all = m.temporary(c.FV_MAX_ATTRIBUTES * c.fv_attribute.size);
      const count = c.fv_pipeline_attributes(this.#input, all);
      return m.getStructs(c.fv_attribute, all, count).map((attribute) => ({
        ...attribute,
        source: m.enumName(sources as Record<Attribute['source'], number>, attribute.source),
      }));
    });
  }

  /** The GLSL of one stage. It is empty for a material that is not drawn. */
  source(stage: ShaderStage, dialect: GlslDialect = '300_es'): string {
    return m.scoped(() => {
      const size = c.fv_shader_source(this.#input, dialect, stage, 0, 0) + 1;
      const text = m.temporary(size);
      c.fv_shader_source(this.#input, dialect, stage, text, size);
      return m.getString(text) ?? '';
    });
  }

  /** A compiler's log for that source as one error, at the user's own file and line. */
  explain(stage: ShaderStage, log: string, dialect: GlslDialect = '300_es'): FavillaError {
    try {
      c.fv_shader_explain(this.#input, dialect, stage, log.replaceAll('\0', ''));
    } catch (error) {
      if (!(error instanceof FavillaError)) {
        throw error;
      }
      return atLine(error);
    }
    return new FavillaError('graphics', log);
  }
}

/** `color` is what a white surface that faces the light shows. */
export type Light =
  | { type: 'directional'; direction: Vec3Like; color: ArrayLike<number> }
  | { type: 'point'; position: Vec3Like; range: number; color: ArrayLike<number> };

/** What shines on `lit` materials. Lights past the first 8 are left out. */
export interface Lighting {
  ambient: ArrayLike<number>;
  lights: readonly Light[];
}

/** A soft ambient, and one light from above and behind the camera. */
export function defaultLighting(camera: Camera): Lighting {
  const { ambient, lights } = c.fv_camera_uniforms(toCamera(camera));
  const [x, y, z, , ...color] = lights[0];
  return { ambient, lights: [{ type: 'directional', direction: [-x, -y, -z], color }] };
}

export interface ViewOptions {
  /** x, y, width and height in pixels. */
  viewport: ArrayLike<number>;
  /** Shaders read it as `fv_time`. */
  time?: number;
  /** False if there is no depth to read: nothing then fades. */
  hasDepth?: boolean;
  /** `defaultLighting`, unless it is given. */
  lighting?: Lighting;
}

/** The bytes of the uniform block `fv_view_block`. */
export function viewBlock(camera: Camera, options: ViewOptions): Uint8Array<ArrayBuffer> {
  const { viewport, time, hasDepth = true, lighting } = options;
  const lights = lighting && { ...lighting, lightCount: lighting.lights.length };
  return m.scoped(() => {
    const block = m.temporary(c.fv_view_uniforms.size);
    c.fv_web_view_block(toCamera(camera), lights ?? null, block);
    c.fv_view_uniforms.write(block, { viewport, time, hasDepth: Number(hasDepth) });
    return m.bytesAt(block, c.fv_view_uniforms.size).slice();
  });
}

/** Values for shaders' own uniforms, by name, in place of the materials'. */
export type UniformValues = ReadonlyMap<string, number | ArrayLike<number>>;

function overrideValues(shader: Shader, overrides: UniformValues, values: number): void {
  for (const input of shader.inputs) {
    const value = input.kind === 'uniform' ? overrides.get(input.name) : undefined;
    if (value !== undefined) {
      const numbers = Float32Array.from(typeof value === 'number' ? [value] : value);
      c.fv_shader_set_value(input, numbers, numbers.length, values);
    }
  }
}

/** What shaders read of curves, palettes and instances: the RGBA32F texture `fv_table`. */
export class ShaderTable extends Owner {
  /** Texels in a row. */
  static readonly width: number = c.FV_TABLE_WIDTH;

  constructor() {
    super(c.fv_shader_table_create(null), c.fv_shader_table_destroy);
  }

  /** Bytes in the uniform block `fv_batch_block`. */
  static blockSize(shader?: Shader): number {
    return c.fv_batch_uniforms.size + 16 * (shader?.valueCount ?? 0);
  }

  /** Empties it. Do so for each list. */
  clear(): void {
    c.fv_shader_table_clear(this.address);
  }

  /** Adds what the batch needs, and writes its `fv_batch_block` at the start of `block`. */
  add(batch: Batch | DecalBatch, block: Uint8Array, shader?: Shader, values?: UniformValues): void {
    const [looks, decals] = batch instanceof DecalBatch ? [batch.looks, batch.address] : [batch, 0];
    m.scoped(() => {
      const size = ShaderTable.blockSize(shader);
      const at = m.temporary(size);
      c.fv_web_batch_block(this.address, looks.address, decals, shader?.address ?? 0, at);
      if (shader && values) {
        overrideValues(shader, values, at + c.fv_batch_uniforms.size);
      }
      block.set(m.bytesAt(at, size));
    });
  }

  get texelCount(): number {
    return m.getInt32(this.address + c.fv_shader_table.offsets.texelCount);
  }

  /** Whole rows. A view, as a batch's arrays are. */
  get texels(): Float32Array<ArrayBuffer> {
    const rows = Math.ceil(this.texelCount / ShaderTable.width);
    const first = m.getUint32(this.address + c.fv_shader_table.offsets.texels);
    return m.floatsAt(first, 4 * ShaderTable.width * rows);
  }
}
