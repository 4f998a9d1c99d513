// Measures three.js's DecalGeometry, after a cull by three-mesh-bvh, and prints what ../main.c does.
//
//   node three_decals.js decals|prepare FILE
import {
  Bone,
  Box3,
  BufferGeometry,
  Matrix4,
  Mesh,
  Quaternion,
  Skeleton,
  SkinnedMesh,
} from 'three';
import { DecalGeometry } from 'three/addons/geometries/DecalGeometry.js';
import { MeshBVH, StaticGeometryGenerator } from 'three-mesh-bvh';
import { readWorkload } from './workload.js';

/** @import { Shot, Workload } from './workload.js' */

const BATCHES = 25;
const WARM_BATCHES = 4;
const PREPARE_ROUNDS = 5;

function cpuMicroseconds() {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** @param {number[]} values */
function median(values) {
  return values.sort((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** @param {BufferGeometry} geometry */
function indicesOf(geometry) {
  if (!geometry.index) {
    throw new Error('the mesh has no indices');
  }
  return geometry.index.array;
}

/**
 * A function that cuts a decal from the triangles of the leaves that its box touches.
 * @param {BufferGeometry} geometry
 * @param {MeshBVH} bvh
 * @returns {(shot: Shot) => DecalGeometry}
 */
function makeCutter(geometry, bvh) {
  const indices = indicesOf(geometry);
  const near = new Mesh(new BufferGeometry());
  near.geometry.setAttribute('position', geometry.getAttribute('position'));
  near.geometry.setAttribute('normal', geometry.getAttribute('normal'));
  const bounds = new Box3();
  return ({ position, orientation, size }) => {
    const frame = new Matrix4().compose(position, new Quaternion().setFromEuler(orientation), size);
    bounds.min.setScalar(-0.5);
    bounds.max.setScalar(0.5);
    bounds.applyMatrix4(frame);
    /** @type {number[]} */
    const found = [];
    bvh.shapecast({
      intersectsBounds: (box) => box.intersectsBox(bounds),
      intersectsRange: (first, count) => {
        for (let i = 3 * first; i < 3 * (first + count); i++) {
          found.push(indices[i]);
        }
        return false;
      },
    });
    near.geometry.setIndex(found);
    return new DecalGeometry(near, position, orientation, size);
  };
}

/**
 * DecalGeometry knows nothing of bones, so each pose is baked and the index refitted.
 * @param {Workload} workload
 * @returns {(shot: Shot) => DecalGeometry}
 */
function makeSkinnedCutter({ geometry, boneCount, shots }) {
  const bones = Array.from({ length: boneCount }, () => new Bone());
  const inverses = bones.map(() => new Matrix4());
  const character = new SkinnedMesh(geometry);
  character.bind(new Skeleton(bones, inverses), new Matrix4());
  const generator = new StaticGeometryGenerator(character);
  generator.attributes = ['position', 'normal'];
  generator.applyWorldTransforms = false;
  const baked = new BufferGeometry();
  /** @param {Shot} shot */
  const bake = (shot) => {
    bones.forEach((bone, i) => bone.matrixWorld.fromArray(shot.bones, 16 * i));
    character.skeleton.update();
    generator.generate(baked);
  };

  bake(shots[0]);
  const bvh = new MeshBVH(baked);
  const cut = makeCutter(baked, bvh);
  return (shot) => {
    bake(shot);
    bvh.refit();
    return cut(shot);
  };
}

/** @param {Workload} workload */
function measureDecals(workload) {
  const { geometry, boneCount, shots } = workload;
  const cut =
    boneCount > 0 ? makeSkinnedCutter(workload) : makeCutter(geometry, new MeshBVH(geometry));
  const batchSize = Math.floor(shots.length / BATCHES);
  const times = [];
  let triangles = 0;
  for (let batch = 0; batch < BATCHES; batch++) {
    const start = cpuMicroseconds();
    for (let i = batch * batchSize; i < (batch + 1) * batchSize; i++) {
      triangles += cut(shots[i]).getAttribute('position').count / 3;
    }
    times.push((cpuMicroseconds() - start) / batchSize);
  }
  return [median(times.slice(WARM_BATCHES)), triangles / (BATCHES * batchSize)];
}

/** @param {Workload} workload */
function measurePrepare({ geometry }) {
  const times = Array.from({ length: PREPARE_ROUNDS }, () => {
    // Building reorders the indices.
    const copy = geometry.clone();
    const start = cpuMicroseconds();
    copy.boundsTree = new MeshBVH(copy);
    return (cpuMicroseconds() - start) / 1000;
  });
  return [median(times), indicesOf(geometry).length / 3];
}

const [mode, path] = process.argv.slice(2);
const workload = readWorkload(path);
console.log((mode === 'prepare' ? measurePrepare(workload) : measureDecals(workload)).join(' '));
