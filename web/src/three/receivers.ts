// Receivers that take their poses from meshes.
import type { BufferGeometry, InstancedMesh, Intersection, Object3D, SkinnedMesh } from 'three';
import { Matrix3, Matrix4, Mesh } from 'three';
import type { DecalOptions } from '../decal.js';
import { FavillaError } from '../error.js';
import type { Receiver, ReceiverOptions } from '../receiver.js';
import type { World } from '../world.js';
import { isSkinned, meshesIn, MirroredGeometry } from './geometry.js';

/** What a part of a receiver stands for. */
export interface PartSource {
  object: Mesh;
  /** Of an `InstancedMesh`. */
  instanceId?: number;
}

/** A flat pose is never marked or hit, and the decals on it have no area. */
const HIDDEN = new Matrix4().makeScale(0, 0, 0);

const matrix = new Matrix4();
const toMesh = new Matrix4();
const morphed = new Mesh();

function isInstanced(mesh: Object3D): mesh is InstancedMesh {
  return 'isInstancedMesh' in mesh;
}

function isShown(object: Object3D | null): boolean {
  return !object || (object.visible && isShown(object.parent));
}

function isInScene(object: Object3D): boolean {
  return object.parent ? isInScene(object.parent) : 'isScene' in object;
}

/** Numbers that are passed on only when they change, since a new pose costs the core some work. */
class Watched {
  #last: number[] = [];

  changesTo(numbers: ArrayLike<number>): boolean {
    let isSame = this.#last.length === numbers.length;
    for (let index = 0; isSame && index < numbers.length; index++) {
      isSame = this.#last[index] === numbers[index];
    }
    this.#last = isSame ? this.#last : Array.from(numbers);
    return !isSame;
  }
}

function newWatches(): Record<'placement' | 'bones' | 'morphs', Watched> {
  return { placement: new Watched(), bones: new Watched(), morphs: new Watched() };
}

/** Each bone as it acts in the mesh's own space. */
function writeBones(mesh: SkinnedMesh, bones: Float32Array): void {
  const { skeleton, bindMatrix, bindMode, matrixWorld } = mesh;
  toMesh.copy(bindMode === 'attached' ? matrixWorld : bindMatrix).invert();
  skeleton.bones.forEach((bone, index) => {
    matrix.multiplyMatrices(toMesh, bone.matrixWorld).multiply(skeleton.boneInverses[index]);
    matrix.multiply(bindMatrix).toArray(bones, 16 * index);
  });
}

/** The parts that one mesh gives: one, or one for each instance that it has room for. */
class MeshParts {
  readonly count: number;
  readonly #bones: Float32Array;
  #watched = newWatches();
  #restores = 0;
  #hasBeenInScene = false;

  constructor(
    readonly mesh: Mesh,
    readonly mirror: MirroredGeometry,
    readonly first: number,
  ) {
    this.count = isInstanced(mesh) ? mesh.instanceMatrix.count : 1;
    this.#bones = new Float32Array(16 * mirror.boneCount);
  }

  pose(receiver: Receiver): void {
    const { mesh, first } = this;
    const placement = this.#isPresent() ? mesh.matrixWorld : HIDDEN;
    if (this.#restores !== receiver.world.restores) {
      this.#restores = receiver.world.restores;
      this.#watched = newWatches();
    }
    this.mirror.update();
    if (isInstanced(mesh)) {
      this.#poseInstances(receiver, mesh, placement);
    } else if (this.#watched.placement.changesTo(placement.elements)) {
      receiver.setMatrix(placement.elements, first);
    }
    if (isSkinned(mesh)) {
      writeBones(mesh, this.#bones);
      if (this.#watched.bones.changesTo(this.#bones)) {
        receiver.setBones(this.#bones, first);
      }
    }
    const weights = isInstanced(mesh) && mesh.morphTexture ? undefined : mesh.morphTargetInfluences;
    if (weights && this.#watched.morphs.changesTo(weights)) {
      for (let part = first; part < first + this.count; part++) {
        receiver.setMorphWeights(weights, part);
      }
    }
  }

  /** One that has left its scene takes its decals with it. One that was never in any is a proxy. */
  #isPresent(): boolean {
    const isIn = isInScene(this.mesh);
    this.#hasBeenInScene ||= isIn;
    return isShown(this.mesh) && (isIn || !this.#hasBeenInScene);
  }

  #poseInstances(receiver: Receiver, mesh: InstancedMesh, placement: Matrix4): void {
    const versions = [mesh.count, mesh.instanceMatrix.version, mesh.morphTexture?.version ?? 0];
    if (!this.#watched.placement.changesTo([...placement.elements, ...versions])) {
      return;
    }
    morphed.morphTargetInfluences = mesh.geometry.morphAttributes.position?.map(() => 0);
    for (let id = 0; id < this.count; id++) {
      mesh.getMatrixAt(id, matrix);
      const isDrawn = id < mesh.count;
      receiver.setMatrix(
        (isDrawn ? matrix.premultiply(placement) : HIDDEN).elements,
        this.first + id,
      );
      if (isDrawn && mesh.morphTexture && morphed.morphTargetInfluences) {
        mesh.getMorphAt(id, morphed);
        receiver.setMorphWeights(morphed.morphTargetInfluences, this.first + id);
      }
    }
  }
}

/** A raycaster gives its point in world space, but its normal in the mesh's own. */
export function surfaceOf({ object, point, face, instanceId }: Intersection): DecalOptions['hit'] {
  matrix.identity();
  if (instanceId !== undefined && isInstanced(object)) {
    object.getMatrixAt(instanceId, matrix);
  }
  const normalMatrix = new Matrix3().getNormalMatrix(matrix.premultiply(object.matrixWorld));
  return face ? { point, normal: face.normal.clone().applyNormalMatrix(normalMatrix) } : undefined;
}

interface Link {
  object: Object3D;
  meshes: MeshParts[];
  /** Bones that move its meshes from outside it. */
  outsiders: Object3D[];
}

function outsidersOf(object: Object3D, meshes: Mesh[]): Object3D[] {
  const bones = new Set<Object3D>(meshes.filter(isSkinned).flatMap((mesh) => mesh.skeleton.bones));
  object.traverse((child) => bones.delete(child));
  return [...bones].filter(({ parent }) => !parent || !bones.has(parent));
}

export class Receivers {
  readonly #links = new Map<Receiver, Link>();
  readonly #mirrors = new WeakMap<BufferGeometry, MirroredGeometry>();

  constructor(private readonly world: World) {}

  add(object: Object3D, options: Omit<ReceiverOptions, 'node'>): Receiver {
    const found = meshesIn(object);
    if (found.length === 0) {
      throw new FavillaError('invalid', `the object "${object.name}" holds no mesh`);
    }
    if (found.some((mesh) => 'isBatchedMesh' in mesh)) {
      const reason = `the object "${object.name}" holds a BatchedMesh, which cannot be a receiver`;
      throw new FavillaError('invalid', reason);
    }
    let partCount = 0;
    const meshes = found.map((mesh) => {
      const parts = new MeshParts(mesh, this.#mirror(mesh), partCount);
      partCount += parts.count;
      return parts;
    });
    const receiver = this.world.createReceiver(
      meshes.flatMap(({ count, mirror }) => Array.from({ length: count }, () => mirror)),
      { layers: found.reduce((mask, mesh) => mask | mesh.layers.mask, 0), ...options },
    );
    const link = { object, meshes, outsiders: outsidersOf(object, found) };
    this.#links.set(receiver, link);
    this.#pose(receiver, link);
    return receiver;
  }

  sourceOf(receiver: Receiver, part: number): PartSource | undefined {
    const parts = this.#links.get(receiver)?.meshes.findLast(({ first }) => first <= part);
    const instanceId = parts && isInstanced(parts.mesh) ? part - parts.first : undefined;
    return parts && { object: parts.mesh, instanceId };
  }

  update(): void {
    for (const [receiver, link] of this.#links) {
      if (receiver.isValid) {
        this.#pose(receiver, link);
      } else {
        this.#links.delete(receiver);
      }
    }
  }

  #pose(receiver: Receiver, { object, meshes, outsiders }: Link): void {
    object.updateWorldMatrix(true, true);
    outsiders.forEach((bone) => bone.updateWorldMatrix(true, true));
    meshes.forEach((parts) => parts.pose(receiver));
  }

  /** Meshes that share a geometry share its index. */
  #mirror(mesh: Mesh): MirroredGeometry {
    const boneCount = isSkinned(mesh) ? mesh.skeleton.bones.length : 0;
    const known = this.#mirrors.get(mesh.geometry);
    const fits = known?.boneCount === boneCount && known.isCurrent;
    const mirror = fits ? known : new MirroredGeometry(mesh.geometry, boneCount);
    this.#mirrors.set(mesh.geometry, mirror);
    return mirror;
  }
}
