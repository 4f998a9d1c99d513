// The meshes of mesh particles.
import { builtinMesh, isMeshClosed, type ParticleMesh } from '../../builtins.js';
import * as c from '../../generated/c.js';
import type { Material } from '../../material.js';
import type { Assets } from '../assets.js';

export interface MeshBuffers {
  source: ParticleMesh;
  arrays: { location: number; size: number; buffer: WebGLBuffer }[];
  indices: WebGLBuffer;
  isClosed: boolean;
}

/** A bit for each location that advances with a mesh's vertices. */
export const MESH_LOCATIONS = 0xf << c.FV_LOCATION_MESH_POSITION;

const ARRAYS = [
  { name: 'positions', location: c.FV_LOCATION_MESH_POSITION, size: 3, absent: 0 },
  { name: 'normals', location: c.FV_LOCATION_MESH_NORMAL, size: 3, absent: 0 },
  { name: 'uvs', location: c.FV_LOCATION_MESH_UV, size: 2, absent: 0.5 },
  { name: 'colors', location: c.FV_LOCATION_MESH_COLOR, size: 4, absent: 1 },
] as const;

/** Its calls change the indices of the vertex array that is bound. */
export class Meshes {
  readonly #meshes = new Map<string, MeshBuffers>();

  constructor(
    private readonly gl: WebGL2RenderingContext,
    private readonly assets: Assets,
  ) {}

  /** Undefined until it has loaded. */
  find({ mesh: path, builtinMesh: builtin }: Material): MeshBuffers | undefined {
    const key = path ?? `builtin:${builtin}`;
    const known = this.#meshes.get(key);
    const source =
      path === null ? (known?.source ?? builtinMesh(builtin)) : this.assets.meshes.find(path);
    if (!source || source === known?.source) {
      return known;
    }
    if (known) {
      this.#delete(known);
    }
    const buffers = this.#upload(source);
    this.#meshes.set(key, buffers);
    return buffers;
  }

  use({ arrays, indices }: MeshBuffers): void {
    const { gl } = this;
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices);
    for (const { location, size, buffer } of arrays) {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, 0, 0);
    }
  }

  dispose(): void {
    this.#meshes.forEach((buffers) => this.#delete(buffers));
  }

  #upload(source: ParticleMesh): MeshBuffers {
    const { gl } = this;
    const makeBuffer = (target: GLenum, data: ArrayBufferView): WebGLBuffer => {
      const buffer = gl.createBuffer();
      gl.bindBuffer(target, buffer);
      gl.bufferData(target, data, gl.STATIC_DRAW);
      return buffer;
    };
    const arrays = ARRAYS.map(({ name, location, size, absent }) => {
      const data =
        source[name] ?? new Float32Array((source.positions.length / 3) * size).fill(absent);
      return { location, size, buffer: makeBuffer(gl.ARRAY_BUFFER, data) };
    });
    const indices = makeBuffer(gl.ELEMENT_ARRAY_BUFFER, source.indices);
    return { source, arrays, indices, isClosed: isMeshClosed(source) };
  }

  #delete({ arrays, indices }: MeshBuffers): void {
    arrays.forEach(({ buffer }) => this.gl.deleteBuffer(buffer));
    this.gl.deleteBuffer(indices);
  }
}
