import { type Camera, toCamera } from './camera.js';
import type { DecalMaterial } from './decal.js';
import { Batch, Filling, type ListOptions, streamBits } from './draw-list.js';
import * as c from './generated/c.js';
import { type Bounds, checkLength } from './math.js';
import type { Receiver } from './receiver.js';
import { errorAt } from './wasm/failure.js';
import * as m from './wasm/memory.js';
import { Owner } from './wasm/owner.js';
import type { World } from './world.js';

/** The size of a decal's vertex and where each member is, in bytes. All are floats. */
export const decalVertexLayout = {
  size: c.fv_decal_vertex.size,
  offsets: c.fv_decal_vertex.offsets,
};

/** How much of a batch one consumer has. Keep one with your buffers, starting from `{}`. */
export type DecalVersion = c.DecalVersionInput;

/** Ranges to copy. If it `isWhole`, nothing that you had is any use and the capacities may be new. */
export type DecalChange = c.DecalChange;

/** A batch's arrays with an element for each vertex. docs/decals.md gives their layouts. */
export type DecalArray = c.DecalArray | 'skins';

const AT = c.fv_decal_batch.offsets;
const VERTEX_FLOATS = c.fv_decal_vertex.size / 4;

const ARRAYS: Record<DecalArray, { at: number; stride: number }> = {
  vertices: { at: AT.vertices, stride: c.fv_decal_vertex.size },
  look_indices: { at: AT.lookIndices, stride: 4 },
  corners: { at: AT.corners, stride: c.fv_decal_corners.size },
  skins: { at: AT.skins, stride: c.fv_decal_skin.size },
};

/**
 * One draw call: the decals of one material and group on one part of a receiver. It lasts, and its
 * arrays are views, as with a `Batch`.
 */
export class DecalBatch {
  /** The same in every list, for as long as the batch has decals. */
  readonly id: bigint;
  readonly receiver: Receiver;
  readonly part: number;
  /** Null for the plain one. */
  readonly material: DecalMaterial | null;
  readonly group: number;
  readonly layers: number;
  readonly vertexCount: number;
  /** Draw the indices from this one up to `indexCount`. */
  readonly firstIndex: number;
  readonly indexCount: number;
  /** Buffers of these sizes serve until a change says `isWhole`. */
  readonly vertexCapacity: number;
  readonly indexCapacity: number;
  /** The fronts are clockwise once the bones and `matrix` are applied. */
  readonly clockwise: boolean;
  readonly isSkinned: boolean;
  /** One record for each decal, and the material of its kind. */
  readonly looks: Batch;
  readonly #at: number;
  readonly #filling: Filling;

  /** @internal */
  constructor(at: number, filling: Filling) {
    const { receivers, decalMaterials } = filling.world.handles;
    this.#at = at;
    this.#filling = filling;
    this.id = m.getBigInt64(at + AT.id);
    this.receiver = receivers.get(c.fv_receiver.read(at + AT.receiver));
    this.part = m.getInt32(at + AT.part);
    this.material = decalMaterials.find(c.fv_decal_material.read(at + AT.material));
    this.group = m.getInt32(at + AT.group);
    this.layers = m.getUint32(at + AT.layers);
    this.vertexCount = m.getInt32(at + AT.vertexCount);
    this.firstIndex = m.getInt32(at + AT.firstIndex);
    this.indexCount = m.getInt32(at + AT.indexCount);
    this.vertexCapacity = m.getInt32(at + AT.vertexCapacity);
    this.indexCapacity = m.getInt32(at + AT.indexCapacity);
    this.clockwise = m.getUint8(at + AT.clockwise) !== 0;
    this.isSkinned = m.getUint32(at + AT.corners) !== 0;
    this.looks = new Batch(at + AT.looks, filling);
  }

  /** @internal */
  get address(): number {
    return this.#filling.checked(this.#at);
  }

  /** In the part's own space, with morph targets applied but not bones. */
  get vertices(): Float32Array {
    return m.floatsAt(m.getUint32(this.address + AT.vertices), this.vertexCount * VERTEX_FLOATS);
  }

  get indices(): Uint32Array<ArrayBuffer> {
    return m.uintsAt(m.getUint32(this.address + AT.indices), this.indexCount);
  }

  /** From the part's own space to the root's axes, from the camera's `origin`. */
  get matrix(): Float32Array {
    return m.floatsAt(this.address + AT.matrix, 16);
  }

  /** Sixteen floats for each bone, applied before `matrix`. Null in the bind pose. */
  get bones(): Float32Array | null {
    const bones = m.getUint32(this.address + AT.bones);
    return bones === 0 ? null : m.floatsAt(bones, 16 * m.getInt32(this.address + AT.boneCount));
  }

  /** In the root's frame. */
  get bounds(): Bounds {
    return c.fv_bounds.read(this.address + AT.bounds);
  }

  /** Its bytes, or null if the batch lacks it. */
  array(name: DecalArray): Uint8Array<ArrayBuffer> | null {
    const start = m.getUint32(this.address + ARRAYS[name].at);
    return start === 0 ? null : m.bytesAt(start, this.vertexCount * this.strideOf(name));
  }

  /** Bytes in each of an array's elements. */
  strideOf(name: DecalArray): number {
    return ARRAYS[name].stride;
  }

  /** What is new since `version`, which it brings up to date. */
  changes(version: DecalVersion): DecalChange[] {
    return m.scoped(() => {
      const versionAt = m.putStruct(c.fv_decal_version, version);
      const changeAt = m.temporary(c.fv_decal_change.size);
      const changes = [];
      while (c.fv_decal_batch_next_change(this.address, versionAt, changeAt)) {
        changes.push(c.fv_decal_change.read(changeAt));
      }
      Object.assign(version, c.fv_decal_version.read(versionAt));
      return changes;
    });
  }

  /** Writes four floats for each vertex: linear RGB times emission, and alpha. */
  writeColors(colors: Float32Array): void {
    checkLength('colors', colors, 4 * this.vertexCount);
    m.writeThrough(colors, (at) => c.fv_decal_batch_colors(this.address, at));
  }

  /** Writes vertices that need nothing more: on the posed surface, and with those colours. */
  writePosed(vertices: Float32Array): void {
    checkLength('vertices', vertices, VERTEX_FLOATS * this.vertexCount);
    m.writeThrough(vertices, (at) => c.fv_decal_batch_expand(this.address, at));
  }
}

const LIST_AT = c.fv_decal_list.offsets;

/** The decals to draw, after their receivers and before particles. */
export class DecalList extends Owner {
  #filling: Filling | undefined;
  #batches: DecalBatch[] = [];

  constructor(options: ListOptions = {}) {
    const streams = streamBits(options);
    super(c.fv_decal_list_create(null), c.fv_decal_list_destroy);
    m.setUint32(this.address + LIST_AT.wantedStreams, streams);
  }

  /** Copies only the geometry that has changed. */
  fill(world: World, camera?: Camera): this {
    if (this.#filling) {
      this.#filling.isOver = true;
    }
    const filling = (this.#filling = new Filling(this, world));
    this.#batches = [];
    if (!c.fv_world_draw_decals(world.address, toCamera(camera), this.address)) {
      throw errorAt(this.address + LIST_AT.error);
    }
    const first = m.getUint32(this.address + LIST_AT.batches);
    const count = m.getInt32(this.address + LIST_AT.batchCount);
    this.#batches = m.list(
      count,
      (n) => new DecalBatch(first + n * c.fv_decal_batch.size, filling),
    );
    return this;
  }

  /** Draw them in this order. */
  get batches(): readonly DecalBatch[] {
    return this.#batches;
  }

  /** The batches that layers or culling left out. Free your buffers for any that is in neither. */
  get hiddenIds(): bigint[] {
    const first = m.getUint32(this.address + LIST_AT.hiddenIds);
    const count = m.getInt32(this.address + LIST_AT.hiddenCount);
    return m.list(count, (index) => m.getBigInt64(first + 8 * index));
  }
}
