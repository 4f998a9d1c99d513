// The models that stand in the preview, to be hit, marked and given birth on.
import { resolvePath, type Receiver } from 'favilla';
import type { Effects } from 'favilla/three';
import {
  AnimationMixer,
  Box3,
  Group,
  LoadingManager,
  Mesh,
  MeshLambertMaterial,
  Texture,
  type Object3D,
} from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { messageOf, textOf, type Bytes, type Files } from '../document/project.ts';
import { library } from '../files/library.ts';
import type { Prop } from '../view.ts';

/** A model's file, with those that it names. */
export interface ModelFiles {
  path: string;
  files: Files;
}

function meshesIn(object: Object3D): Mesh[] {
  const meshes: Mesh[] = [];
  object.traverse((part) => part instanceof Mesh && meshes.push(part as Mesh));
  return meshes;
}

function parseObj(bytes: Bytes): Object3D {
  const model = new OBJLoader().parse(textOf(bytes));
  const material = new MeshLambertMaterial({ color: '#505257' });
  meshesIn(model).forEach((mesh) => (mesh.material = material));
  return model;
}

/** Whatever addresses the file gives, nothing is fetched but from `files`. */
async function parseGltf(bytes: Bytes, { path, files }: ModelFiles): Promise<Object3D> {
  const made: string[] = [];
  const manager = new LoadingManager().setURLModifier((address) => {
    if (/^(data|blob):/.test(address)) return address;
    const part = files.get(resolvePath(path, decodeURIComponent(address)));
    made.push(URL.createObjectURL(new Blob(part && [part])));
    return made.at(-1) ?? '';
  });
  try {
    const loader = new GLTFLoader(manager).setMeshoptDecoder(MeshoptDecoder);
    const { scene, animations } = await loader.parseAsync(bytes.slice().buffer, '');
    return Object.assign(scene, { animations });
  } finally {
    made.forEach((address) => URL.revokeObjectURL(address));
  }
}

export async function parseModel(source: ModelFiles): Promise<Object3D> {
  const bytes = source.files.get(source.path) ?? new Uint8Array();
  try {
    const model = /\.obj$/i.test(source.path) ? parseObj(bytes) : await parseGltf(bytes, source);
    if (meshesIn(model).length === 0) throw new Error('it has no triangles');
    // An animation takes a mesh out of the bounds that it was loaded with.
    meshesIn(model).forEach((mesh) => (mesh.frustumCulled = false));
    return model;
  } catch (error) {
    throw new Error(`${source.path}: cannot read the model: ${messageOf(error)}`, { cause: error });
  }
}

async function libraryModel(name: string): Promise<Object3D> {
  const path = `scenes/models/${name}`;
  return parseModel({ path, files: new Map([[path, (await library(path)) ?? new Uint8Array()]]) });
}

export class Props extends Group {
  readonly #mixer: AnimationMixer | undefined;

  /** `figure` plays its first animation, and is what shapes of type `receiver` give birth on. */
  constructor(
    private readonly figure?: Object3D,
    private readonly ground?: Object3D,
  ) {
    super();
    [figure, ground].forEach((model) => model && this.add(model));
    const [clip] = figure?.animations ?? [];
    this.#mixer = figure && new AnimationMixer(figure);
    if (clip) this.#mixer?.clipAction(clip).play();
  }

  static async load(prop: Prop, own: ModelFiles | undefined): Promise<Props> {
    if (prop === 'own') return new Props(own && (await parseModel(own)));
    if (prop === 'none') return new Props();
    const figure = prop === 'mannequin' ? await libraryModel('mannequin.gltf') : undefined;
    return new Props(figure, await libraryModel('range.obj'));
  }

  get extent(): Box3 {
    return this.figure ? new Box3().setFromObject(this.figure, true) : new Box3();
  }

  pose(seconds: number): void {
    this.#mixer?.setTime(seconds);
  }

  /** Returns the figure's. */
  addReceivers(effects: Effects): Receiver | null {
    if (this.ground) effects.addReceiver(this.ground);
    return this.figure ? effects.addReceiver(this.figure) : null;
  }

  release(): void {
    for (const { geometry, material } of meshesIn(this.removeFromParent())) {
      geometry.dispose();
      for (const one of [material].flat()) {
        Object.values(one).forEach((member) => member instanceof Texture && member.dispose());
        one.dispose();
      }
    }
  }
}
