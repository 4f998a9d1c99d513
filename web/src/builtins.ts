// The built-in textures and meshes, and putting your own in the same form.
import * as c from './generated/c.js';
import { checkLength, toFloats } from './math.js';
import * as m from './wasm/memory.js';

/** As in `builtin:soft`. `none` is opaque white. */
export type BuiltinTexture = c.BuiltinTexture;

/** As in `builtin:cube`. `none` is the quad. */
export type BuiltinMesh = c.BuiltinMesh;

export const BUILTIN_TEXTURE_SIZE: number = c.FV_BUILTIN_TEXTURE_SIZE;

/** RGBA, linear and multiplied by alpha, with the top row first. Upload them as half floats. */
export function builtinTexturePixels(texture: BuiltinTexture): Float32Array<ArrayBuffer> {
  const pixels = new Float32Array(4 * BUILTIN_TEXTURE_SIZE ** 2);
  m.writeThrough(pixels, (at) => c.fv_builtin_texture_pixels(texture, at));
  return pixels;
}

/** Puts sRGB RGBA bytes in that form. A `premultiplied` material's are multiplied already. */
export function linearPixels(srgb: Uint8Array, isPremultiplied = false): Float32Array<ArrayBuffer> {
  const convert = isPremultiplied ? c.fv_decode_srgb : c.fv_premultiply_srgb;
  const pixels = new Float32Array(srgb.length);
  m.writeThrough(pixels, (at) => convert(srgb, at, srgb.length / 4));
  return pixels;
}

/** What a mesh particle of size 1 shows. */
export interface ParticleMesh {
  positions: Float32Array;
  normals?: Float32Array;
  /** From the texture's top left. */
  uvs?: Float32Array;
  /** Linear RGBA. */
  colors?: Float32Array;
  /** Anticlockwise as seen from outside. */
  indices: Uint32Array;
}

export function builtinMesh(name: BuiltinMesh): ParticleMesh {
  return m.scoped(() => {
    const mesh = c.fv_builtin_mesh_build(name, m.temporary(c.fv_builtin_mesh_storage.size));
    return {
      positions: m.floatsAt(mesh.positions, 3 * mesh.vertexCount).slice(),
      normals: m.floatsAt(mesh.normals, 3 * mesh.vertexCount).slice(),
      uvs: m.floatsAt(mesh.uvs, 2 * mesh.vertexCount).slice(),
      indices: m.uintsAt(mesh.indices, mesh.indexCount).slice(),
    };
  });
}

/** Whether it has no open edges, so that its back faces should be culled. Throws if it is wrong. */
export function isMeshClosed({ positions, indices }: ParticleMesh): boolean {
  const vertexCount = Math.ceil(positions.length / 3);
  checkLength('positions', positions, 3 * vertexCount);
  const mesh = { positions: toFloats(positions), vertexCount, indices, indexCount: indices.length };
  c.fv_particle_mesh_check(mesh);
  return c.fv_particle_mesh_is_closed(mesh);
}
