import { type Camera, toCamera } from './camera.js';
import { FavillaError } from './error.js';
import * as c from './generated/c.js';
import type { Instance } from './instance.js';
import { type Material, readMaterial } from './material.js';
import { errorAt } from './wasm/failure.js';
import * as m from './wasm/memory.js';
import { Owner } from './wasm/owner.js';
import type { World } from './world.js';

/** The arrays that a batch can have. docs/drawing.md gives their layouts. */
export type Stream = c.Stream;

/** Where each member is in the 32 bytes of an element of the `sprite` stream. */
export const spriteOffsets = c.fv_sprite.offsets;

export interface ListOptions {
  /** Streams to have in every batch, besides those that its material takes. */
  streams?: readonly Stream[];
}

/** The particles of one instance in a batch. */
export interface Span extends Pick<c.Span, 'first' | 'count' | 'depth' | 'scale'> {
  instance: Instance;
}

/** @internal One filling of a list. What it gave out is good until the next. */
export class Filling {
  isOver = false;
  readonly #materials = new Map<number, Material>();

  constructor(
    readonly list: Owner,
    readonly world: World,
  ) {}

  get isCurrent(): boolean {
    return !this.isOver && !this.list.isDisposed;
  }

  checked(address: number): number {
    if (!this.isCurrent) {
      throw new FavillaError('invalid', 'this batch is of a list that has since changed');
    }
    return address;
  }

  /** Batches of one emitter share one. */
  material(address: number): Material {
    const key = m.getUint32(address + c.fv_material.offsets.compiled);
    const material = this.#materials.get(key) ?? readMaterial(address, () => this.isCurrent);
    this.#materials.set(key, material);
    return material;
  }
}

/** @internal */
export function streamBits({ streams = [] }: ListOptions): number {
  return streams.reduce((bits, name) => bits | (1 << m.enumValue(c.fv_stream, name, 'stream')), 0);
}

const AT = c.fv_batch.offsets;

/**
 * One draw call: one emitter's particles, from instances of its effect. It lasts until its list is
 * filled again. Each array is a view of the module's memory as it is now, which any later call may
 * grow, so ask for it when you need it and do not keep it.
 */
export class Batch {
  readonly #at: number;
  readonly #filling: Filling;

  /** @internal */
  constructor(address: number, filling: Filling) {
    this.#at = address;
    this.#filling = filling;
  }

  /** @internal */
  get address(): number {
    return this.#filling.checked(this.#at);
  }

  get emitter(): string {
    return m.getString(m.getUint32(this.address + AT.emitter)) ?? '';
  }

  get material(): Material {
    return this.#filling.material(this.address + AT.material);
  }

  /** Particles, or a ribbon's points. */
  get count(): number {
    return m.getInt32(this.address + AT.count);
  }

  get layer(): number {
    return m.getInt32(this.address + AT.layer);
  }

  get spans(): Span[] {
    const { address } = this;
    const count = m.getInt32(address + AT.spanCount);
    const { instances } = this.#filling.world.handles;
    return m
      .getStructs(c.fv_span, m.getUint32(address + AT.spans), count)
      .map(({ instance, first, count, depth, scale }) => {
        return { instance: instances.get(instance), first, count, depth, scale };
      });
  }

  /** For each span, the instance's parameters in the effect's order, padded to a multiple of 4. */
  get parameters(): Float32Array {
    const { address } = this;
    const count = m.getInt32(address + AT.spanCount) * m.getInt32(address + AT.parameterStride);
    return m.floatsAt(m.getUint32(address + AT.parameters), count);
  }

  /** Where a stream starts in the list's `data`, in bytes. */
  offsetOf(stream: Stream): number {
    return m.getUint32(this.address + AT.offsets + 4 * c.fv_stream[stream]);
  }

  /** Bytes in each of a stream's elements. */
  strideOf(stream: Stream): number {
    return m.getInt32(this.address + AT.strides + 4 * c.fv_stream[stream]);
  }

  /** Its bytes, or null if the batch lacks it. */
  stream(stream: Stream): Uint8Array | null {
    const start = c.fv_batch_stream(this.address, stream);
    return start === 0 ? null : m.bytesAt(start, this.count * this.strideOf(stream));
  }
}

const LIST_AT = c.fv_draw_list.offsets;

/** The particles to draw, as batches of plain records. It stays valid through later steps. */
export class DrawList extends Owner {
  #filling: Filling | undefined;
  #batches: Batch[] | undefined;

  constructor(options: ListOptions = {}) {
    const streams = streamBits(options);
    super(c.fv_draw_list_create(null), c.fv_draw_list_destroy);
    m.setUint32(this.address + LIST_AT.wantedStreams, streams);
  }

  /** Uses its memory again. With no camera nothing is culled, and the view is along -z. */
  fill(world: World, camera?: Camera): this {
    if (this.#filling) {
      this.#filling.isOver = true;
    }
    this.#filling = new Filling(this, world);
    this.#batches = undefined;
    if (!c.fv_world_draw(world.address, toCamera(camera), this.address)) {
      throw errorAt(this.address + LIST_AT.error);
    }
    return this;
  }

  /** Draw them in this order. */
  get batches(): readonly Batch[] {
    const filling = this.#filling;
    if (!filling) {
      return [];
    }
    const first = m.getUint32(this.address + LIST_AT.batches);
    const count = m.getInt32(this.address + LIST_AT.batchCount);
    return (this.#batches ??= m.list(
      count,
      (n) => new Batch(first + n * c.fv_batch.size, filling),
    ));
  }

  get particleCount(): number {
    return m.getInt32(this.address + LIST_AT.particleCount);
  }

  /** Every batch's streams, to upload at once. A view, as a batch's arrays are. */
  get data(): Uint8Array<ArrayBuffer> {
    const size = m.getUint32(this.address + LIST_AT.dataSize);
    return m.bytesAt(m.getUint32(this.address + LIST_AT.data), size);
  }
}
