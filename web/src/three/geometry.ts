// three.js's geometries as the core's.
import type { BufferGeometry, Mesh, Object3D, SkinnedMesh } from 'three';
import { Geometry, type MeshData } from '../geometry.js';

type Attribute = BufferGeometry['attributes'][string];
type Attributes = Partial<Record<string, Attribute>>;

/** Marks the meshes that are Favilla's own, which take no decals. */
export const ownMeshes = new WeakSet<Object3D>();

export function meshesIn(root: Object3D): Mesh[] {
  const meshes: Mesh[] = [];
  root.traverse((object) => {
    if ('isMesh' in object && !ownMeshes.has(object)) {
      meshes.push(object as Mesh);
    }
  });
  return meshes.filter(({ geometry }) => geometry.hasAttribute('position'));
}

export function isSkinned(mesh: Mesh): mesh is SkinnedMesh {
  return 'isSkinnedMesh' in mesh && mesh.geometry.hasAttribute('skinIndex');
}

/** Tightly packed, whether it is interleaved, normalized or in half floats. */
function floatsOf(attribute: Attribute, size: number): Float32Array {
  const { array, count } = attribute;
  if (array instanceof Float32Array && array.length === size * count) {
    return array;
  }
  const floats = new Float32Array(size * count);
  for (let item = 0; item < count; item++) {
    const values = [attribute.getX(item), attribute.getY(item), attribute.getZ(item)];
    floats.set(size === 4 ? [...values, attribute.getW(item)] : values, size * item);
  }
  return floats;
}

/** A copy of those in its draw range, as whole triangles. */
export function indicesOf({ index, drawRange, attributes }: BufferGeometry): Uint32Array {
  const end = Math.min((index ?? attributes.position).count, drawRange.start + drawRange.count);
  const length = 3 * Math.floor(Math.max(end - drawRange.start, 0) / 3);
  if (index) {
    return new Uint32Array(index.array.subarray(drawRange.start, drawRange.start + length));
  }
  return Uint32Array.from({ length }, (_, place) => drawRange.start + place);
}

function morphsOf(geometry: BufferGeometry): MeshData['morphs'] {
  const { position = [], normal = [] } = geometry.morphAttributes;
  const offsets = (target: Attribute | undefined, name: string): Float32Array | undefined => {
    const floats = target && geometry.hasAttribute(name) ? floatsOf(target, 3) : undefined;
    if (!floats || geometry.morphTargetsRelative) {
      return floats;
    }
    const base = floatsOf(geometry.attributes[name], 3);
    return floats.map((value, place) => value - base[place]);
  };
  return position.map((target, index) => ({
    positions: offsets(target, 'position'),
    normals: offsets(normal.at(index), 'normal'),
  }));
}

function versionOf(attribute: Attribute | undefined): number {
  return attribute && 'data' in attribute ? attribute.data.version : (attribute?.version ?? 0);
}

function makeupOf({ index, attributes, drawRange }: BufferGeometry): unknown[] {
  return [index, index?.version, attributes.position, drawRange.start, drawRange.count];
}

/** A geometry of the core that follows changes to a BufferGeometry's positions and normals. */
export class MirroredGeometry {
  readonly geometry: Geometry;
  #version: number;
  readonly #makeup: unknown[];

  constructor(
    private readonly source: BufferGeometry,
    readonly boneCount: number,
  ) {
    const { normal, skinIndex, skinWeight } = source.attributes as Attributes;
    const hasSkin = boneCount > 0 && skinIndex && skinWeight;
    this.#version = this.#sourceVersion;
    this.#makeup = makeupOf(source);
    this.geometry = Geometry.fromMesh({
      positions: floatsOf(source.attributes.position, 3),
      normals: normal && floatsOf(normal, 3),
      indices: indicesOf(source),
      morphs: morphsOf(source),
      skin: hasSkin
        ? { boneCount, bones: floatsOf(skinIndex, 4), weights: floatsOf(skinWeight, 4) }
        : undefined,
    });
  }

  get #sourceVersion(): number {
    const { position, normal } = this.source.attributes as Attributes;
    return versionOf(position) + versionOf(normal);
  }

  /** False if more than its positions and normals has changed since. */
  get isCurrent(): boolean {
    return makeupOf(this.source).every((part, index) => part === this.#makeup[index]);
  }

  update(): void {
    if (this.#version !== this.#sourceVersion) {
      const { normal } = this.source.attributes as Attributes;
      this.#version = this.#sourceVersion;
      const positions = floatsOf(this.source.attributes.position, 3);
      this.geometry.setVertices(positions, normal && floatsOf(normal, 3));
    }
  }
}
