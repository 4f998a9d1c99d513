// Reads the file that write_workload in bench/decals/workload.c writes.
import { readFileSync } from 'node:fs';
import { BufferAttribute, BufferGeometry, Euler, Matrix4, Vector3 } from 'three';

export const INFLUENCES = 4;
const DOUBLES_PER_SHOT = 10;

/**
 * @typedef {{ position: Vector3, direction: Vector3, up: Vector3, size: Vector3 }} Box
 * @typedef {Box & { orientation: Euler, bones: Float32Array }} Shot
 * @typedef {{ geometry: BufferGeometry, boneCount: number, shots: Shot[] }} Workload
 */

/**
 * @param {Float64Array} numbers
 * @param {Float32Array} bones
 * @returns {Shot}
 */
function makeShot(numbers, bones) {
  const direction = new Vector3().fromArray(numbers, 3).normalize();
  const up = new Vector3().fromArray(numbers, 6).normalize();
  const frame = new Matrix4().lookAt(new Vector3(), direction, up);
  return {
    position: new Vector3().fromArray(numbers),
    direction,
    up,
    orientation: new Euler().setFromRotationMatrix(frame),
    size: new Vector3().setScalar(numbers[9]),
    bones,
  };
}

/**
 * @param {string} path
 * @returns {Workload}
 */
export function readWorkload(path) {
  const bytes = new Uint8Array(readFileSync(path)).buffer;
  let offset = 0;
  /** @param {number} size */
  const take = (size) => bytes.slice(offset, (offset += size));

  const [vertices, triangles, boneCount, shotCount] = new Int32Array(take(16));
  const cubes = Array.from(
    { length: shotCount },
    () => new Float64Array(take(8 * DOUBLES_PER_SHOT)),
  );
  const geometry = new BufferGeometry();
  geometry.setAttribute('position', new BufferAttribute(new Float32Array(take(12 * vertices)), 3));
  geometry.setAttribute('normal', new BufferAttribute(new Float32Array(take(12 * vertices)), 3));
  geometry.setIndex(new BufferAttribute(new Uint32Array(take(12 * triangles)), 1));
  if (boneCount > 0) {
    const bones = new Uint16Array(take(2 * INFLUENCES * vertices));
    const weights = new Float32Array(take(4 * INFLUENCES * vertices));
    geometry.setAttribute('skinIndex', new BufferAttribute(bones, INFLUENCES));
    geometry.setAttribute('skinWeight', new BufferAttribute(weights, INFLUENCES));
  }
  const shots = cubes.map((cube) => makeShot(cube, new Float32Array(take(64 * boneCount))));
  return { geometry, boneCount, shots };
}
