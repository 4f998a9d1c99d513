// What drawing particles and drawing decals have in common: uniforms, the table and GL's state.
import * as THREE from 'three';
import type { Camera } from '../../camera.js';
import { DecalBatch } from '../../decal-list.js';
import type { Batch } from '../../draw-list.js';
import type { Material } from '../../material.js';
import {
  type BlendFactors,
  type Lighting,
  type ShaderFlag,
  ShaderTable,
  viewBlock,
} from '../../pipeline.js';
import { bindForUpload, bindTexture, BLOCKS, type Context, UNITS } from './context.js';
import { Copy } from './copy.js';
import type { Setup, Setups, Shared } from './setups.js';

export interface View {
  camera: Camera;
  time: number;
  /** Asked for only if something is lit. */
  lighting: () => Lighting;
}

export interface Call<Kind> {
  batch: Kind;
  setup: Setup;
  /** Where its uniforms are in the buffer. */
  start: number;
  size: number;
}

export type Faces = 'both' | 'clockwise' | 'anticlockwise';

const FACTORS = {
  zero: THREE.ZeroFactor,
  one: THREE.OneFactor,
  one_minus_source_alpha: THREE.OneMinusSrcAlphaFactor,
  one_minus_source_color: THREE.OneMinusSrcColorFactor,
  destination_color: THREE.DstColorFactor,
  one_minus_destination_color: THREE.OneMinusDstColorFactor,
};

/** three.js sets all of a material's state at once, and remembers it. */
const stateMaterial = new THREE.Material();
stateMaterial.setValues({ blending: THREE.CustomBlending, blendEquationAlpha: THREE.AddEquation });
stateMaterial.setValues({ depthWrite: false, polygonOffsetFactor: -1, polygonOffsetUnits: -2 });

function setBlend(material: THREE.Material, blend: BlendFactors): void {
  material.blendSrc = FACTORS[blend.sourceColor];
  material.blendDst = FACTORS[blend.destinationColor];
  material.blendSrcAlpha = FACTORS[blend.sourceAlpha];
  material.blendDstAlpha = FACTORS[blend.destinationAlpha];
  material.blendEquation =
    blend.colorEquation === 'add' ? THREE.AddEquation : THREE.ReverseSubtractEquation;
}

/** As three.js does: a canvas holds sRGB, and a render target linear light. */
export function outputFlags(renderer: THREE.WebGLRenderer): ShaderFlag[] {
  const target = renderer.getRenderTarget();
  const isXr = target && 'isXRRenderTarget' in target && target.isXRRenderTarget === true;
  const space = target ? isXr && target.texture.colorSpace : renderer.outputColorSpace;
  return space === THREE.SRGBColorSpace ? ['encode_output'] : [];
}

export class Pass {
  readonly #table = new ShaderTable();
  readonly #tableTexture: WebGLTexture;
  readonly #uniformBuffer: WebGLBuffer;
  readonly #alignment: number;
  readonly #depth: Copy;
  readonly #backdrop: Copy;
  readonly #viewport = new THREE.Vector4();
  #blocks = new Uint8Array();
  #setup: Setup | undefined;
  #hasBackdrop = false;
  #unitCount = 0;

  constructor(
    private readonly context: Context,
    private readonly shared: Shared,
    private readonly setups: Setups,
  ) {
    const { gl } = context;
    this.#tableTexture = gl.createTexture();
    this.#uniformBuffer = gl.createBuffer();
    this.#alignment = gl.getParameter(gl.UNIFORM_BUFFER_OFFSET_ALIGNMENT) as number;
    this.#depth = new Copy(context, UNITS.fv_depth, true);
    this.#backdrop = new Copy(context, UNITS.fv_backdrop, false);
  }

  /** Calls `draw` for each batch that is ready, with all bound that the batches share. */
  run<Kind extends Batch | DecalBatch>(
    batches: readonly Kind[],
    view: View,
    draw: (call: Call<Kind>) => void,
  ): void {
    const { gl, renderer } = this.context;
    renderer.getCurrentViewport(this.#viewport);
    this.setups.programs.trim();
    try {
      const calls = this.#plan(batches);
      this.#begin(calls, view);
      calls.forEach(draw);
    } finally {
      for (let unit = 0; unit < this.#unitCount; unit++) {
        gl.bindSampler(unit, null);
      }
    }
  }

  /** Leaves only the geometry and the draw call to do. */
  use({ setup, start, size }: Call<unknown>, faces: Faces): void {
    const { gl, state } = this.context;
    // A run of distorting batches shares one copy. Anything else that is drawn must show through.
    const distorts = setup.material.distortion !== 0;
    if (setup.needs.includes('backdrop') && !(this.#hasBackdrop && distorts)) {
      this.#backdrop.take(this.#viewport);
    }
    this.#hasBackdrop = distorts;

    if (setup !== this.#setup) {
      this.#setup = setup;
      state.useProgram(setup.program);
      setup.textures.forEach(({ texture, sampler }, index) =>
        this.#bind(UNITS.fv_texture + index, texture, sampler),
      );
    }
    setBlend(stateMaterial, setup.blend);
    stateMaterial.side = faces === 'both' ? THREE.DoubleSide : THREE.FrontSide;
    // Far away, a decal's lift is less than the depth buffer can tell.
    stateMaterial.polygonOffset = setup.material.type === 'decal';
    state.setMaterial(stateMaterial, faces === 'clockwise', 0);
    gl.bindBufferRange(gl.UNIFORM_BUFFER, BLOCKS.fv_batch_block, this.#uniformBuffer, start, size);
  }

  dispose(): void {
    this.context.gl.deleteTexture(this.#tableTexture);
    this.context.gl.deleteBuffer(this.#uniformBuffer);
    this.#table.dispose();
    this.#depth.dispose();
    this.#backdrop.dispose();
  }

  #align(size: number): number {
    return Math.ceil(size / this.#alignment) * this.#alignment;
  }

  #plan<Kind extends Batch | DecalBatch>(batches: readonly Kind[]): Call<Kind>[] {
    const flags = outputFlags(this.context.renderer);
    const found = [new Map<Material, Setup | undefined>(), new Map<Material, Setup | undefined>()];
    const calls: Call<Kind>[] = [];
    let start = 0;
    for (const batch of batches) {
      const isSkinned = batch instanceof DecalBatch && batch.isSkinned;
      const { material } = batch instanceof DecalBatch ? batch.looks : batch;
      const known = found[Number(isSkinned)];
      if (!known.has(material)) {
        known.set(material, this.setups.find(material, isSkinned ? [...flags, 'skinned'] : flags));
      }
      const setup = known.get(material);
      if (setup) {
        const size = ShaderTable.blockSize(setup.shader);
        calls.push({ batch, setup, start, size });
        start += this.#align(size);
      }
    }
    return calls;
  }

  #begin(calls: Call<Batch | DecalBatch>[], { camera, time, lighting }: View): void {
    const { gl } = this.context;
    const needs = new Set(calls.flatMap(({ setup }) => setup.needs));
    // A sampler that is not read must still have a texture that suits it.
    const white = this.setups.textures.builtin('none');
    const nearest = this.setups.textures.sampler(true, false);
    [UNITS.fv_depth, UNITS.fv_backdrop].forEach((unit) => this.#bind(unit, white, nearest));
    this.#bind(UNITS.fv_table, this.#tableTexture, nearest);
    this.#setup = undefined;
    this.#hasBackdrop = false;

    const view = viewBlock(camera, {
      time,
      viewport: this.#viewport.toArray(),
      hasDepth: needs.has('depth') && this.#depth.take(this.#viewport),
      lighting: needs.has('lights') ? lighting() : undefined,
    });
    const last = calls.at(-1);
    const viewStart = last ? last.start + this.#align(last.size) : 0;
    const size = viewStart + view.length;
    this.#blocks = this.#blocks.length < size ? new Uint8Array(2 * size) : this.#blocks;
    this.#blocks.set(view, viewStart);
    this.#table.clear();
    for (const { batch, setup, start } of calls) {
      this.#table.add(batch, this.#blocks.subarray(start), setup.shader, this.shared.uniforms);
    }
    gl.bindBufferRange(
      gl.UNIFORM_BUFFER,
      BLOCKS.fv_view_block,
      this.#uniformBuffer,
      viewStart,
      view.length,
    );
    gl.bufferData(gl.UNIFORM_BUFFER, this.#blocks, gl.STREAM_DRAW, 0, size);
    if (needs.has('table')) {
      this.#uploadTable();
    }
  }

  #uploadTable(): void {
    const { gl } = this.context;
    const count = this.#table.texelCount;
    // A small table takes part of a row, in one of a few sizes.
    const width = Math.min(2 ** Math.ceil(Math.log2(Math.max(count, 64))), ShaderTable.width);
    const [rows, texels] = [Math.ceil(count / width), this.#table.texels];
    bindForUpload(this.context, UNITS.fv_table, this.#tableTexture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, width, rows, 0, gl.RGBA, gl.FLOAT, texels);
  }

  #bind(unit: number, texture: WebGLTexture, sampler: WebGLSampler | null): void {
    bindTexture(this.context, unit, texture);
    this.context.gl.bindSampler(unit, sampler);
    this.#unitCount = Math.max(this.#unitCount, unit + 1);
  }
}
