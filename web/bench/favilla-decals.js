// Decals through the npm package: each is stamped in a world, counted and removed.
import { Geometry, init, World } from 'favilla';
import { INFLUENCES } from './workload.js';

/** @import { Shot, Workload } from './workload.js' */

await init();

/** @param {Workload} workload */
export function prepare({ geometry, boneCount }) {
  const { position, normal, skinIndex, skinWeight } = geometry.attributes;
  return Geometry.fromMesh({
    positions: position.array,
    normals: normal.array,
    indices: geometry.index?.array,
    skin:
      boneCount > 0 ? { boneCount, bones: skinIndex.array, weights: skinWeight.array } : undefined,
  });
}

/**
 * A function that cuts a decal, and returns how many triangles it has.
 * @param {Workload} workload
 * @param {boolean} frontsOnly
 * @returns {(shot: Shot) => number}
 */
export function makeCutter(workload, frontsOnly) {
  const world = new World();
  const receiver = world.createReceiver(prepare(workload));
  const [backFaces, maxAngle] = frontsOnly ? [false, undefined] : [true, 90];
  return ({ position, direction, up, size, bones }) => {
    if (bones.length > 0) {
      receiver.setBones(bones);
    }
    const maxInfluences = INFLUENCES;
    const decal = world.stamp({
      position,
      direction,
      up,
      size,
      backFaces,
      maxAngle,
      maxInfluences,
    });
    const triangles = (decal.info?.indexCount ?? 0) / 3;
    decal.destroy();
    return triangles;
  };
}
