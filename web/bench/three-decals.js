// Decals from three.js's DecalGeometry, after a cull by three-mesh-bvh.
import { Box3, BufferGeometry, Matrix4, Mesh, Quaternion } from 'three';
import { DecalGeometry } from 'three/addons/geometries/DecalGeometry.js';
import { MeshBVH } from 'three-mesh-bvh';
import { INFLUENCES } from './workload.js';

/** @import { Shot, Workload } from './workload.js' */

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
function makeRigidCutter(geometry, bvh) {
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
 * Skins every vertex. A plain loop is several times quicker than three.js's own methods.
 * @param {BufferGeometry} bind
 * @param {Float32Array} bones
 * @param {BufferGeometry} baked
 */
function bake(bind, bones, baked) {
  const positions = bind.getAttribute('position').array;
  const normals = bind.getAttribute('normal').array;
  const joints = bind.getAttribute('skinIndex').array;
  const weights = bind.getAttribute('skinWeight').array;
  const toPositions = baked.getAttribute('position').array;
  const toNormals = baked.getAttribute('normal').array;
  for (let v = 0, first = 0; v < positions.length; v += 3, first += INFLUENCES) {
    for (let axis = 0; axis < 3; axis++) {
      let position = 0;
      let normal = 0;
      for (let i = first; i < first + INFLUENCES && weights[i] > 0; i++) {
        const row = 16 * joints[i] + axis;
        const x = bones[row];
        const y = bones[row + 4];
        const z = bones[row + 8];
        const turned = x * positions[v] + y * positions[v + 1] + z * positions[v + 2];
        position += weights[i] * (turned + bones[row + 12]);
        normal += weights[i] * (x * normals[v] + y * normals[v + 1] + z * normals[v + 2]);
      }
      toPositions[v + axis] = position;
      toNormals[v + axis] = normal;
    }
  }
}

/**
 * DecalGeometry knows nothing of bones, so each pose is baked and the index refitted.
 * @param {Workload} workload
 * @returns {(shot: Shot) => DecalGeometry}
 */
function makeSkinnedCutter({ geometry, shots }) {
  const baked = geometry.clone();
  bake(geometry, shots[0].bones, baked);
  const bvh = new MeshBVH(baked);
  const cut = makeRigidCutter(baked, bvh);
  return (shot) => {
    bake(geometry, shot.bones, baked);
    bvh.refit();
    return cut(shot);
  };
}

/** @param {Workload} workload */
export function prepare({ geometry }) {
  return new MeshBVH(geometry);
}

/**
 * A function that cuts a decal, and returns how many triangles it has. It has no facing test.
 * @param {Workload} workload
 * @returns {(shot: Shot) => number}
 */
export function makeCutter(workload) {
  const { geometry, boneCount } = workload;
  const cut =
    boneCount > 0 ? makeSkinnedCutter(workload) : makeRigidCutter(geometry, prepare(workload));
  return (shot) => cut(shot).getAttribute('position').count / 3;
}
