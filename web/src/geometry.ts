import { FavillaError } from './error.js';
import * as c from './generated/c.js';
import { checkLength, toFloats, type Vec3Like } from './math.js';
import { Many } from './wasm/memory.js';
import { Owner } from './wasm/owner.js';

/** Triangles in tightly packed arrays, which are copied. */
export interface MeshData {
  /** x, y and z for each vertex. */
  positions: ArrayLike<number>;
  /** Without them, decals use the triangles' own. */
  normals?: ArrayLike<number>;
  /** Without them, each three vertices are a triangle. */
  indices?: ArrayLike<number>;
  /** The fronts are clockwise. */
  clockwise?: boolean;
  /** As many `bones` and `weights` for each vertex, up to 8. */
  skin?: { boneCount: number; bones: ArrayLike<number>; weights: ArrayLike<number> };
  /** What each morph target adds to each vertex at weight 1. */
  morphs?: readonly { positions?: ArrayLike<number>; normals?: ArrayLike<number> }[];
  /** Leaves the spatial index until it is needed, or to the queue of decals. */
  prepareLater?: boolean;
}

/** Terrain that faces +y. Sample (x, z) lies at (x, height, z) times `scale`. */
export interface HeightfieldData {
  columns: number;
  rows: number;
  /** Row by row. */
  heights: ArrayLike<number>;
  /** One for each cell, which is missing unless that is 0. */
  holes?: ArrayLike<number>;
  scale?: Vec3Like;
  diagonal?: c.Diagonal;
  prepareLater?: boolean;
}

export type GeometryInfo = c.GeometryInfo;

function floats(name: string, array: ArrayLike<number> | undefined, length: number): c.ArrayInput {
  if (!array) {
    return {};
  }
  checkLength(name, array, length);
  return { data: toFloats(array) };
}

function integers(name: string, array: ArrayLike<number> | undefined): c.ArrayInput {
  if (array instanceof Uint16Array) {
    return { data: array, type: 'uint16' };
  }
  if (!array || array instanceof Uint32Array) {
    return { data: array, type: 'uint32' };
  }
  const data = Uint32Array.from(array);
  const wrong = data.findIndex((value, index) => value !== array[index]);
  if (wrong >= 0) {
    throw new FavillaError('invalid', `${name}[${wrong}] must be an index, not ${array[wrong]}`);
  }
  return { data, type: 'uint32' };
}

function influences(skin: MeshData['skin'], vertexCount: number): c.InfluencesInput[] {
  if (!skin) {
    return [];
  }
  const count = Math.ceil(skin.bones.length / Math.max(vertexCount, 1));
  checkLength('skin.bones', skin.bones, count * vertexCount);
  const weights = floats('skin.weights', skin.weights, count * vertexCount);
  return [{ count, weights, bones: integers('skin.bones', skin.bones) }];
}

/** A surface that takes decals and stops rays. Make it once, for any number of receivers. */
export class Geometry extends Owner {
  private constructor(address: number) {
    super(address, c.fv_geometry_release);
  }

  static fromMesh(mesh: MeshData): Geometry {
    const vertexCount = Math.ceil(mesh.positions.length / 3);
    const morphs = (mesh.morphs ?? []).map((morph) => ({
      positions: floats("a morph's positions", morph.positions, 3 * vertexCount),
      normals: floats("a morph's normals", morph.normals, 3 * vertexCount),
    }));
    return new Geometry(
      c.fv_geometry_from_mesh({
        vertexCount,
        positions: floats('positions', mesh.positions, 3 * vertexCount),
        normals: floats('normals', mesh.normals, 3 * vertexCount),
        indexCount: mesh.indices?.length,
        indices: integers('indices', mesh.indices),
        clockwise: mesh.clockwise,
        boneCount: mesh.skin?.boneCount,
        influences: influences(mesh.skin, vertexCount),
        morphCount: morphs.length,
        morphs: new Many(morphs),
        prepareLater: mesh.prepareLater,
      }),
    );
  }

  static fromHeightfield(field: HeightfieldData): Geometry {
    const { columns, rows, scale = [1, 1, 1], diagonal, prepareLater } = field;
    return new Geometry(
      c.fv_geometry_from_heightfield({
        ...{ columns, rows, scale, diagonal, prepareLater },
        heights: floats('heights', field.heights, columns * rows),
        holes: floats('holes', field.holes, (columns - 1) * (rows - 1)),
      }),
    );
  }

  get info(): GeometryInfo {
    return c.fv_geometry_get_info(this.address);
  }

  /** Replaces a mesh's positions, and its normals if it has any. Decals move with them. */
  setVertices(positions: ArrayLike<number>, normals?: ArrayLike<number>): void {
    const length = 3 * this.info.vertexCount;
    const moved = floats('positions', positions, length);
    c.fv_geometry_set_vertices(this.address, moved, floats('normals', normals, length));
  }

  /** Replaces a rectangle of a heightfield's samples. `heights` holds that alone, row by row. */
  setHeights(samples: c.GridRegion, heights: ArrayLike<number>): void {
    const count = samples.columns * samples.rows;
    c.fv_geometry_set_heights(this.address, samples, floats('heights', heights, count));
  }

  /** The same for the holes of a rectangle of cells. */
  setHoles(cells: c.GridRegion, holes: ArrayLike<number>): void {
    const count = cells.columns * cells.rows;
    c.fv_geometry_set_holes(this.address, cells, floats('holes', holes, count));
  }
}
