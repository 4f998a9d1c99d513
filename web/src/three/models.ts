// Model files as the one mesh that a particle or a shape takes, through three.js's own loaders.
import { type BufferGeometry, Color, Matrix3, type Mesh, type Object3D, Vector3 } from 'three';
import { isMeshClosed, type ParticleMesh } from '../builtins.js';
import { resolvePath } from '../files.js';
import { indicesOf, meshesIn } from './geometry.js';

type ReadBytes = (path: string) => Promise<Uint8Array<ArrayBuffer>>;

async function parseGltf(path: string, read: ReadBytes): Promise<Object3D> {
  const { GLTFLoader } = await import('three/addons/loaders/GLTFLoader.js');
  // Every file comes through `read`, and only the buffers are needed.
  const loader = new GLTFLoader().register((parser) => {
    const { buffers = [] } = parser.json as { buffers?: { uri?: string }[] };
    const loadEmbedded = parser.loadBuffer.bind(parser);
    parser.assignTexture = () => Promise.resolve(null);
    parser.loadBuffer = async (index) => {
      const { uri } = buffers[index];
      if (uri === undefined || uri.startsWith('data:')) {
        return loadEmbedded(index);
      }
      return (await read(resolvePath(path, decodeURIComponent(uri)))).buffer;
    };
    return { name: 'favilla_files' };
  });
  return (await loader.parseAsync((await read(path)).buffer, '')).scene;
}

async function parseObj(path: string, read: ReadBytes): Promise<Object3D> {
  const { OBJLoader } = await import('three/addons/loaders/OBJLoader.js');
  const model = new OBJLoader().parse(new TextDecoder().decode(await read(path)));
  for (const { geometry } of meshesIn(model)) {
    // Its v runs up, and a particle's runs down as glTF's does.
    const uvs = geometry.attributes.uv as BufferGeometry['attributes'][string] | undefined;
    for (let vertex = 0; uvs && vertex < uvs.count; vertex++) {
      uvs.setY(vertex, 1 - uvs.getY(vertex));
    }
  }
  return model;
}

export async function parseModel(path: string, read: ReadBytes): Promise<Object3D> {
  if (/\.(gltf|glb)$/i.test(path)) {
    return parseGltf(path, read);
  }
  if (/\.obj$/i.test(path)) {
    return parseObj(path, read);
  }
  throw new Error('on the web, a mesh must be a .gltf, .glb or .obj file');
}

type Lists = Record<keyof ParticleMesh, number[]>;

function append(lists: Lists, mesh: Mesh): void {
  const { position, normal, uv, color } = mesh.geometry.attributes as Partial<
    BufferGeometry['attributes']
  >;
  const first = lists.positions.length / 3;
  const normalMatrix = new Matrix3().getNormalMatrix(mesh.matrixWorld);
  const v = new Vector3();
  const rgb = new Color();
  for (let i = 0; i < (position?.count ?? 0); i++) {
    lists.positions.push(...mesh.getVertexPosition(i, v).applyMatrix4(mesh.matrixWorld));
    v.setScalar(0);
    lists.normals.push(
      ...(normal ? v.fromBufferAttribute(normal, i).applyNormalMatrix(normalMatrix) : v),
    );
    lists.uvs.push(uv?.getX(i) ?? 0.5, uv?.getY(i) ?? 0.5);
    lists.colors.push(...(color ? rgb.fromBufferAttribute(color, i) : rgb));
    lists.colors.push(color?.itemSize === 4 ? color.getW(i) : 1);
  }
  const indices = indicesOf(mesh.geometry);
  for (const index of mesh.matrixWorld.determinant() < 0 ? indices.reverse() : indices) {
    lists.indices.push(first + index);
  }
}

/** All of a model's triangles, as they are posed. */
export function toParticleMesh(model: Object3D): ParticleMesh {
  const lists: Lists = { positions: [], normals: [], uvs: [], colors: [], indices: [] };
  model.updateMatrixWorld();
  meshesIn(model).forEach((mesh) => append(lists, mesh));
  if (lists.indices.length === 0) {
    throw new Error('the model has no triangles');
  }
  const mesh = {
    positions: Float32Array.from(lists.positions),
    normals: Float32Array.from(lists.normals),
    uvs: Float32Array.from(lists.uvs),
    colors: Float32Array.from(lists.colors),
    indices: Uint32Array.from(lists.indices),
  };
  isMeshClosed(mesh); // It throws for a mesh that is wrong.
  return mesh;
}
