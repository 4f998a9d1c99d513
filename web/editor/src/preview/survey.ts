// Runs the effect out of sight, to learn how long it lasts, how full it gets and where it goes.
import { World, type Effect, type Instance } from 'favilla';
import { Box3, Vector3 } from 'three';
import type { Staging } from '../view.ts';
import { addStandIns, LAP_SECONDS, poseAt } from './staging.ts';
import { FRAME_SECONDS, MOST_PARTICLES, type Survey } from './transport.ts';

const MOST_SECONDS = 20;
/** After an effect has finished, before it is played again. */
const REST_SECONDS = 0.25;
/** How long it may keep the page waiting at a time. */
const SLICE_MS = 8;
/** Reading whole particles is slow, so past this many the library's bounds must do. */
const MOST_SAMPLES = 20_000;
/** The share on each side that is left out of the frame, so that strays do not shrink the rest. */
const STRAYS = 0.02;

export interface Findings extends Survey {
  /** Around the bulk of the particles. */
  extent: Box3;
}

function countAlive(instance: Instance, emitter: string): number {
  let count = 0;
  instance.editParticles(emitter, (span) => (count += span.count));
  return count;
}

/** One for each particle that shows. */
function addBoxes(world: World, boxes: Box3[]): void {
  const { bounds, stats } = world;
  if (stats.alive > MOST_SAMPLES && bounds) {
    boxes.push(new Box3(new Vector3().copy(bounds.min), new Vector3().copy(bounds.max)));
  } else if (boxes.length < MOST_SAMPLES) {
    for (const { position, size, alpha } of world.particles()) {
      const extent = new Vector3().setScalar(0.7 * Math.max(...size));
      if (alpha > 0.1)
        boxes.push(new Box3().setFromCenterAndSize(new Vector3().copy(position), extent));
    }
  }
}

function bulkOf(boxes: Box3[]): Box3 {
  const bulk = new Box3();
  const strays = Math.floor(STRAYS * boxes.length);
  for (const axis of boxes.length > 0 ? (['x', 'y', 'z'] as const) : []) {
    bulk.min[axis] =
      Float64Array.from(boxes, ({ min }) => min[axis])
        .sort()
        .at(strays) ?? 0;
    bulk.max[axis] =
      Float64Array.from(boxes, ({ max }) => max[axis])
        .sort()
        .at(-1 - strays) ?? 0;
  }
  return bulk;
}

/** The timeline of an effect that never ends holds its longest cycle, in whole laps of a path. */
function secondsToWatch(effect: Effect): number {
  const ends = effect.emitterNames.map((_, i) => {
    const [delay = 0, duration = 0] = ['delay', 'duration'].map((name) =>
      Number(effect.get(`emitters[${i}].${name}`)),
    );
    return delay + duration;
  });
  return Math.min(LAP_SECONDS * Math.ceil(Math.max(1, ...ends) / LAP_SECONDS + 0.1), MOST_SECONDS);
}

/** `least` is the length in frames that it must cover. It throws if `signal` is aborted. */
export async function survey(
  effect: Effect,
  staging: Staging,
  seed: number,
  least: number,
  signal: AbortSignal,
): Promise<Findings> {
  const world = new World({ maxParticles: MOST_PARTICLES });
  const tracks = effect.emitterNames.map((emitter) => ({ emitter, counts: [] as number[] }));
  const watched = secondsToWatch(effect);
  const boxes: Box3[] = [];
  // There are no models here, so what the floor would stop falls on through it.
  const hasFloor = staging.prop === 'range' || staging.prop === 'mannequin';
  try {
    addStandIns(world, effect);
    const instance = world.play(effect, { ...poseAt(staging, 0), seed, keep: true });
    world.step(0);
    let [frame, nextSample, sliceStart] = [0, 0, performance.now()];
    for (; !instance.state?.finished; frame++) {
      const limit = instance.state?.emitting ? watched : MOST_SECONDS;
      tracks.forEach(({ emitter, counts }) => counts.push(countAlive(instance, emitter)));
      if (frame >= Math.max(limit / FRAME_SECONDS, least)) break;
      if (frame >= nextSample) {
        addBoxes(world, boxes);
        nextSample = 1.25 * frame + 4;
      }
      instance.setTransform(poseAt(staging, (frame + 1) * FRAME_SECONDS));
      world.step(FRAME_SECONDS);
      if (performance.now() - sliceStart > SLICE_MS) {
        await new Promise((resume) => setTimeout(resume));
        signal.throwIfAborted();
        sliceStart = performance.now();
      }
    }
    const isEndless = instance.state?.emitting ?? false;
    const seconds = isEndless
      ? watched
      : Math.ceil(10 * (frame * FRAME_SECONDS + REST_SECONDS)) / 10;
    return {
      length: Math.round(seconds / FRAME_SECONDS),
      isEndless,
      tracks,
      extent: bulkOf(boxes.filter(({ max }) => !hasFloor || max.y > 0)),
    };
  } finally {
    world.dispose();
  }
}
