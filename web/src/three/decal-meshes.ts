// Decals in the user's own materials: one THREE.Mesh for each batch.
import * as THREE from 'three';
import { type DecalBatch, DecalList, type DecalVersion, decalVertexLayout } from '../decal-list.js';
import type { World } from '../world.js';
import { ownMeshes } from './geometry.js';

const VERTEX_FLOATS = decalVertexLayout.size / 4;
const MEMBERS = [
  ['position', 3],
  ['normal', 3],
  ['tangent', 4],
  ['uv', 2],
] as const;

/** After opaque things, and before transparent ones. */
export const DECAL_ORDER = -1e6;

export function ownMaterialOf({ material }: DecalBatch): THREE.Material | undefined {
  return material?.userData instanceof THREE.Material ? material.userData : undefined;
}

/** Makes it fade with its decals, and lie on a surface without fighting it. */
export function suitForDecals(material: THREE.Material): void {
  material.setValues({
    transparent: true,
    vertexColors: true,
    depthWrite: false,
    polygonOffset: true,
    polygonOffsetFactor: -1,
    polygonOffsetUnits: -2,
  });
  material.needsUpdate = true;
}

function markChanged(
  buffer: THREE.BufferAttribute | THREE.InterleavedBuffer,
  start: number,
  count: number,
): void {
  // A mesh that is out of view uploads nothing, so its ranges become one.
  const { start: oldStart = start, count: oldCount = 0 } = buffer.updateRanges.at(0) ?? {};
  const first = Math.min(start, oldStart);
  if (count > 0) {
    buffer.clearUpdateRanges();
    buffer.addUpdateRange(first, Math.max(start + count, oldStart + oldCount) - first);
    buffer.needsUpdate = true;
  }
}

class DecalMesh extends THREE.Mesh {
  readonly #version: DecalVersion = {};
  #vertices = new THREE.InterleavedBuffer(new Float32Array(), VERTEX_FLOATS);
  #colors = new THREE.BufferAttribute(new Float32Array(), 4);
  #indices = new THREE.BufferAttribute(new Uint32Array(), 1);
  #isFlipped = false;

  constructor(material: THREE.Material) {
    super(undefined, material);
    this.matrixAutoUpdate = this.matrixWorldAutoUpdate = this.frustumCulled = false;
    this.receiveShadow = true;
    ownMeshes.add(this);
  }

  override raycast(): void {
    // A ray should find the surface under it.
  }

  update(batch: DecalBatch): void {
    // Bones are applied here, exactly, so that any material will do.
    if (batch.isSkinned) {
      this.matrixWorld.identity();
    } else {
      this.matrixWorld.fromArray(batch.matrix);
    }
    // three.js allows for a matrix that mirrors, but not for bones that do.
    const isFlipped = batch.clockwise !== this.matrixWorld.determinant() < 0;
    const changes = batch.changes(this.#version);
    if (isFlipped !== this.#isFlipped || changes.some(({ isWhole }) => isWhole)) {
      this.#isFlipped = isFlipped;
      this.#renew(batch);
    }
    for (const change of changes) {
      this.#copyIndices(batch, change.firstIndex, change.indexCount);
      this.#copyVertices(batch, change.firstVertex, change.vertexCount);
    }
    if (batch.isSkinned) {
      batch.writePosed(this.#vertices.array.subarray(0, batch.vertices.length) as Float32Array);
      markChanged(this.#vertices, 0, batch.vertices.length);
    }
    batch.writeColors(this.#colors.array.subarray(0, 4 * batch.vertexCount) as Float32Array);
    markChanged(this.#colors, 0, 4 * batch.vertexCount);
    this.geometry.setDrawRange(batch.firstIndex, batch.indexCount - batch.firstIndex);
    this.layers.mask = batch.layers;
  }

  #renew(batch: DecalBatch): void {
    const { vertexCapacity, indexCapacity } = batch;
    const floats = new Float32Array(VERTEX_FLOATS * vertexCapacity);
    this.#vertices = new THREE.InterleavedBuffer(floats, VERTEX_FLOATS);
    this.#colors = new THREE.BufferAttribute(new Float32Array(4 * vertexCapacity), 4);
    this.#indices = new THREE.BufferAttribute(new Uint32Array(indexCapacity), 1);
    [this.#vertices, this.#colors, this.#indices].forEach((b) =>
      b.setUsage(THREE.DynamicDrawUsage),
    );

    this.geometry.dispose();
    this.geometry = new THREE.BufferGeometry().setIndex(this.#indices);
    this.geometry.setAttribute('color', this.#colors);
    // Sorting would otherwise measure it. The order is the list's.
    this.geometry.boundingSphere = new THREE.Sphere();
    for (const [name, size] of MEMBERS) {
      const offset = decalVertexLayout.offsets[name] / 4;
      this.geometry.setAttribute(
        name,
        new THREE.InterleavedBufferAttribute(this.#vertices, size, offset),
      );
    }
    this.#copyIndices(batch, batch.firstIndex, batch.indexCount - batch.firstIndex);
    this.#copyVertices(batch, 0, batch.vertexCount);
  }

  #copyVertices(batch: DecalBatch, first: number, count: number): void {
    const [start, length] = [VERTEX_FLOATS * first, VERTEX_FLOATS * count];
    this.#vertices.array.set(batch.vertices.subarray(start, start + length), start);
    markChanged(this.#vertices, start, length);
  }

  #copyIndices(batch: DecalBatch, first: number, count: number): void {
    const indices = this.#indices.array;
    indices.set(batch.indices.subarray(first, first + count), first);
    for (let at = first; this.#isFlipped && at < first + count; at += 3) {
      [indices[at], indices[at + 1]] = [indices[at + 1], indices[at]];
    }
    markChanged(this.#indices, first, count);
  }
}

export class DecalMeshes extends THREE.Object3D {
  readonly #list = new DecalList();
  #meshes = new Map<bigint, DecalMesh>();

  update(world: World): void {
    const old = this.#meshes;
    this.#meshes = new Map();
    for (const batch of this.#list.fill(world).batches) {
      const material = ownMaterialOf(batch);
      if (material) {
        const mesh = old.get(batch.id) ?? new DecalMesh(material);
        if (!old.delete(batch.id)) {
          this.add(mesh);
        }
        mesh.material = material;
        mesh.update(batch);
        mesh.renderOrder = DECAL_ORDER + this.#meshes.set(batch.id, mesh).size;
      }
    }
    old.forEach((mesh) => mesh.removeFromParent().geometry.dispose());
  }

  release(): void {
    this.#meshes.forEach((mesh) => mesh.removeFromParent().geometry.dispose());
    this.#list.dispose();
  }
}
