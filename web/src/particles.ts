// The game's own logic on single particles.
import * as c from './generated/c.js';
import type { Instance } from './instance.js';
import * as math from './math.js';
import { hookAddresses, withHook } from './wasm/hooks.js';
import * as m from './wasm/memory.js';
import type { World } from './world.js';

/** Each list has an item for each birth, which is added to what the emitter gives. */
export interface Births {
  /** The length of the lists, unless it is given. */
  count?: number;
  /** In the root's frame, in the place of the instance's own. */
  positions?: readonly math.Vec3Like[];
  /** Where the emitter's +y points. */
  directions?: readonly math.Vec3Like[];
  velocities?: readonly math.Vec3Like[];
  /** They multiply the start colour. */
  colors?: readonly math.ColorLike[];
  /** They multiply the start size. */
  sizes?: ArrayLike<number>;
  /** Degrees. */
  rotations?: ArrayLike<number>;
  /** For `per_particle` channels, by name: one number for each birth, or four for a colour. */
  data?: Record<string, ArrayLike<number>>;
}

/** Views that last for one call of an editor, which must not call Favilla. */
export interface ParticleSpan {
  count: number;
  ids: Uint32Array;
  ages: Float32Array;
  /** Set one to 0 to kill the particle at the next step. */
  lifetimes: Float32Array;
  /** All the x, all the y and all the z, measured from `origin`. */
  positions: Float32Array[];
  velocities: Float32Array[];
  origin: math.Vec3;
}

/** One particle at full precision, in the root's frame. */
export interface Particle extends Omit<
  c.Particle,
  'instance' | 'userData' | 'emitter' | 'material' | 'data'
> {
  instance: Instance;
  emitter: string;
  /** Its channels, by name. */
  data: Record<string, number | number[]>;
}

const LISTS = ['positions', 'directions', 'velocities', 'colors', 'sizes', 'rotations'] as const;

function countOf(births: Births): number {
  return births.count ?? LISTS.map((key) => births[key]).find(Boolean)?.length ?? 1;
}

/** @internal How many numbers each channel of `data` has for each birth. */
export function componentsOf(births: Births): Map<string, number> {
  const count = countOf(births);
  return new Map(
    Object.entries(count > 0 ? (births.data ?? {}) : {}).map(([name, values]) => {
      const components = values.length > count ? 4 : 1;
      math.checkLength(`the values of "${name}"`, values, components * count);
      return [name, components];
    }),
  );
}

/** @internal The ids of the born, or undefined if the world says why not. */
export function emitAt(
  instance: Instance,
  emitter: string,
  births: Births,
): Uint32Array | undefined {
  const count = countOf(births);
  for (const key of LISTS) {
    math.checkLength(key, births[key] ?? { length: count }, count);
  }
  const def: c.EmitDefInput = {
    count,
    positions: births.positions && new m.Many(births.positions),
    directions: births.directions && new m.Many(births.directions),
    velocities: births.velocities && new m.Many(births.velocities),
    colors: births.colors && new m.Many(births.colors.map(math.toRgba)),
    sizes: births.sizes && math.toFloats(births.sizes),
    rotations: births.rotations && math.toFloats(births.rotations),
  };
  const born = m.written(c.fv_id_range, (at) =>
    c.fv_instance_emit_at(instance.world.address, instance.id, emitter, def, at),
  );
  return born && Uint32Array.from({ length: born.count }, (_, index) => born.first + index);
}

function readSpan(at: number): ParticleSpan {
  const { count, ids, ages, lifetimes, positions, velocities, origin } =
    c.fv_particle_span.read(at);
  const floats = (address: number): Float32Array => m.floatsAt(address, count);
  return {
    count,
    origin,
    ids: m.uintsAt(ids, count),
    ages: floats(ages),
    lifetimes: floats(lifetimes),
    positions: positions.map(floats),
    velocities: velocities.map(floats),
  };
}

/** @internal */
export function edit(
  { world, id }: Instance,
  emitter: string,
  editor: (span: ParticleSpan) => void,
): boolean {
  const { address } = world;
  return withHook(
    (at) => {
      world.whileInHook(() => editor(readSpan(at)));
      return 0;
    },
    (user) => c.fv_instance_edit_particles(address, id, emitter, hookAddresses().visit, user),
  );
}

function readData({ material, data }: c.Particle): Particle['data'] {
  const channels = m.getStructs(
    c.fv_channel,
    m.getUint32(material + c.fv_material.offsets.channels),
    m.getInt32(material + c.fv_material.offsets.channelCount),
  );
  return Object.fromEntries(
    channels.map(({ name, components, dataOffset }) => {
      const values = Array.from(m.floatsAt(data + 4 * dataOffset, components));
      return [name ?? '', components === 1 ? values[0] : values];
    }),
  );
}

/** @internal */
export function readParticles(world: World): Particle[] {
  const particles: Particle[] = [];
  withHook(
    (at) => {
      const particle = c.fv_particle.read(at);
      const instance = world.handles.instances.get(particle.instance);
      const emitter = particle.emitter ?? '';
      return particles.push({ ...particle, instance, emitter, data: readData(particle) });
    },
    (user) => c.fv_world_visit_particles(world.address, hookAddresses().visit, user),
  );
  return particles;
}
