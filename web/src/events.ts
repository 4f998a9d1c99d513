import type { Decal } from './decal.js';
import * as c from './generated/c.js';
import type { Instance } from './instance.js';
import type { Vec3 } from './math.js';
import type { Receiver } from './receiver.js';
import { getStructs } from './wasm/memory.js';
import type { World } from './world.js';

/** The instance has stopped emitting and its last particle has died. */
export interface FinishedEvent {
  type: 'finished';
  time: number;
  instance: Instance;
}

/** A decal has left the queue, or a limit has made it start to fade out. */
export interface DecalEvent {
  type: 'decal_completed' | 'decal_cancelled' | 'decal_evicted';
  time: number;
  decal: Decal;
}

/** Of a particle whose emitter asks for it in `events`. Vectors are in the root's frame. */
export interface ParticleEvent {
  type: 'birth' | 'death' | 'collision';
  /** The world's, at the particle's own moment in the step. */
  time: number;
  instance: Instance;
  /** Its index in the effect. */
  emitter: number;
  particle: number;
  position: Vec3;
  velocity: Vec3;
  /** In a collision, of the surface. */
  normal: Vec3;
  /** If that is what it hit. */
  receiver: Receiver | null;
}

export type WorldEvent = FinishedEvent | DecalEvent | ParticleEvent;

/** The event that has this `type`. */
export type EventOf<Type extends WorldEvent['type']> = WorldEvent & { type: Type };

function toEvent({ handles }: World, event: c.Event): WorldEvent {
  const { type, time, emitter, particle, position, velocity, normal } = event;
  switch (type) {
    case 'finished':
      return { type, time, instance: handles.instances.get(event.instance) };
    case 'birth':
    case 'death':
    case 'collision': {
      const instance = handles.instances.get(event.instance);
      const receiver = handles.receivers.find(event.receiver);
      return { type, time, instance, emitter, particle, position, velocity, normal, receiver };
    }
    default:
      return { type, time, decal: handles.decals.get(event.decal) };
  }
}

/** @internal */
export function readEvents(world: World): WorldEvent[] {
  const { items, count } = c.fv_world_events(world.address);
  return getStructs(c.fv_event, items, count).map((event) => toEvent(world, event));
}
