// Where the effect stands in the preview, and how it moves.
import { quatFromEuler, type Effect, type World } from 'favilla';
import { MathUtils, Quaternion, Vector3 } from 'three';
import { asList, asObject, asString, valueAt, type Json } from '../document/json.ts';
import { emittersOf, namesIn } from '../document/project.ts';
import type { Work } from '../document/store.ts';
import { libraryScene } from '../files/library.ts';
import type { Motion, Staging, Vector } from '../view.ts';

/** Of one time round any path. */
export const LAP_SECONDS = 4;

/** Each gives the offset from the effect's place, for an angle that turns once a lap. */
const paths: Record<Motion, (angle: number) => Vector> = {
  still: () => [0, 0, 0],
  circle: (angle) => [2 * Math.sin(angle), 0, 2 * Math.cos(angle)],
  eight: (angle) => [2.5 * Math.sin(angle), 0.8 * Math.sin(2 * angle), 0],
  shuttle: (angle) => [2.5 * Math.sin(angle), 0, 0],
  swing: () => [0, 0, 0],
};

export interface Pose {
  position: Vector3;
  rotation: Quaternion;
}

export function poseAt({ position, rotation, motion }: Staging, seconds: number): Pose {
  const angle = (2 * Math.PI * seconds) / LAP_SECONDS;
  const place = new Vector3(...position);
  const turn = new Quaternion().copy(quatFromEuler(rotation));
  if (motion === 'swing') {
    // As a sword is swung from the shoulder: quick through the middle, and slow at each end.
    const sweep = MathUtils.degToRad(115) * Math.tanh(2.5 * Math.cos(2 * angle));
    const arm = new Quaternion().setFromAxisAngle(new Vector3(0, 0.4, 1).normalize(), sweep);
    place.add(new Vector3(0, 0.5, 0).applyQuaternion(arm));
    turn.premultiply(arm);
  }
  return { position: place.add(new Vector3(...paths[motion](angle))), rotation: turn };
}

/** The library effects that their scenes put on a moving part, which the preview does not have. */
const carried = new Map<string, Partial<Staging>>([
  ['blood', { position: [0.06, 1.3, 0.14], rotation: [60, 50, 0], prop: 'mannequin' }],
  ['fire', { position: [0, 0.15, 0] }],
  ['flamethrower', { position: [-2.2, 1.2, 1], rotation: [0, 0, -8] }],
  ['muzzle_flash', { position: [0, 1.4, 0] }],
  ['rocket_exhaust', { position: [0, 3, 0], motion: 'shuttle' }],
  ['sword_trail', { position: [0, 1.2, 0], motion: 'swing' }],
]);

/** The place and the camera that the library's scene gives an effect that stands by itself. */
function stagingOfScene(name: string): Partial<Staging> {
  const scene = asObject(JSON.parse(libraryScene(name) ?? '{}') as Json);
  const {
    follow,
    surface,
    position = [0, 0, 0],
    rotation = [0, 0, 0],
  } = asObject(asList(scene.instances)[0]);
  const camera =
    valueAt(scene, ['camera', 'fov']) && !follow && !surface ? scene.camera : undefined;
  return { position, rotation, camera } as Partial<Staging>;
}

export function suitableStaging({ project: { effect }, origin }: Work): Staging {
  const emitters = emittersOf(effect);
  const anyHas = (...place: string[]): boolean =>
    emitters.some((emitter) => valueAt(emitter, place));
  const needsSkin = emitters.some((emitter) => valueAt(emitter, ['shape', 'type']) === 'receiver');
  const needsWalls = namesIn(effect, 'decals').length > 0;
  const needsMotion =
    anyHas('spawn', 'per_distance') && !anyHas('spawn', 'rate') && !anyHas('spawn', 'bursts');
  return {
    position: [0, 0, 0],
    rotation: [0, 0, 0],
    motion: needsMotion ? 'circle' : 'still',
    prop: needsSkin ? 'mannequin' : needsWalls ? 'range' : 'none',
    ...(origin && (carried.get(origin) ?? stagingOfScene(origin))),
  };
}

/** As in the command, a node at the origin stands in for any frame that the effect names. */
export function addStandIns(world: World, effect: Effect): void {
  for (const index of effect.emitterNames.keys()) {
    const name = asString(asObject(effect.get(`emitters[${index}].space`)).node);
    if (name !== undefined && !world.findNode(name)) world.createNode({ name });
  }
}
