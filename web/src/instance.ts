import type { Effect } from './effect.js';
import * as c from './generated/c.js';
import { Handle, idIn } from './handle.js';
import * as math from './math.js';
import { WorldNode } from './node.js';
import type { Palette } from './palette.js';
import * as particles from './particles.js';
import type { Receiver } from './receiver.js';
import * as m from './wasm/memory.js';
import type { World } from './world.js';

/** The frame that particles are measured from. `world` is the node that the instance sits in. */
export type Space = 'local' | 'world' | 'root' | WorldNode;

/** Its transform is in `follow` if there is one, or else in `parent`. */
export interface PlayOptions extends math.Transform {
  /** The node to sit in. The root, unless it is given. */
  parent?: WorldNode;
  /** A node to take the pose from without sitting in it, so that a trail stays behind. */
  follow?: WorldNode;
  /** Overrides every emitter's. */
  space?: Space;
  /** The next of the world's sequence, unless it is given. */
  seed?: number;
  /** Drawn by cameras whose mask shares a bit with it. 1. */
  layers?: number;
  /** Added to each emitter's `layer`. Lower ones are drawn first. */
  sortLayer?: number;
  /** Stays after it has finished, until `destroy`. Otherwise it frees itself. */
  keep?: boolean;
  /** Emits nothing until `play` or `emit`. */
  stopped?: boolean;
  userData?: unknown;
}

export type InstanceState = Omit<c.InstanceInfo, 'effect' | 'userData'>;

function toSpace(world: World, space: Space | null | undefined): c.SpaceInput | null {
  if (space instanceof WorldNode) {
    return { type: 'node', node: idIn(world, space) };
  }
  return space ? { type: space } : null;
}

let defaults: c.PlayDef | undefined;

/** @internal */
export function toPlayDef(world: World, options: PlayOptions): c.PlayDefInput {
  defaults ??= c.fv_default_play_def();
  return {
    transform: math.toTransform(options),
    parent: idIn(world, options.parent),
    follow: idIn(world, options.follow),
    space: toSpace(world, options.space),
    seed: options.seed ?? defaults.seed,
    layers: options.layers ?? defaults.layers,
    sortLayer: options.sortLayer,
    keep: options.keep,
    stopped: options.stopped,
    cookie: defaults.cookie,
  };
}

/** A playing effect. */
export class Instance extends Handle {
  get isValid(): boolean {
    return c.fv_instance_is_valid(this.world.address, this.id);
  }

  /** Undefined once it has gone. */
  get state(): InstanceState | undefined {
    const { address } = this.world;
    return m.written(c.fv_instance_info, (at) => c.fv_instance_get_info(address, this.id, at));
  }

  /** A box in the root's frame around all that it would draw, or null if that is nothing. */
  get bounds(): math.Bounds | null {
    return math.fromBounds(c.fv_instance_bounds(this.world.address, this.id));
  }

  /** Its own node, which can be moved, named, be a parent or be a frame. */
  get node(): WorldNode | null {
    return this.world.handles.nodes.find(c.fv_instance_node(this.world.address, this.id));
  }

  /** Starts emitting from the beginning. Live particles carry on. */
  play(): boolean {
    return this.check(c.fv_instance_play(this.world.address, this.id));
  }

  /** Stops emitting. Live particles carry on. */
  stop(): boolean {
    return this.check(c.fv_instance_stop(this.world.address, this.id));
  }

  /** Stops emitting and removes the particles. */
  clear(): boolean {
    return this.check(c.fv_instance_stop_and_clear(this.world.address, this.id));
  }

  /** Removes it and its particles at once, with no event. */
  destroy(): boolean {
    return this.check(c.fv_instance_destroy(this.world.address, this.id));
  }

  setPaused(paused: boolean): boolean {
    return this.check(c.fv_instance_set_paused(this.world.address, this.id, paused));
  }

  /**
   * Goes to its own `time` at once, in steps of `dt`, and leaves the rest of the world alone. To go
   * back it plays again from the start. The way there sends no events and leaves no decals.
   */
  seek(time: number, dt = 1 / 60): boolean {
    return this.check(c.fv_instance_seek(this.world.address, this.id, time, dt));
  }

  /** Added to the effect's. The lowest are thinned first. */
  setPriority(priority: number): boolean {
    return this.check(c.fv_instance_set_priority(this.world.address, this.id, priority));
  }

  setTimeScale(scale: number): boolean {
    return this.check(c.fv_instance_set_time_scale(this.world.address, this.id, scale));
  }

  /** Gives birth now, from the named emitter, or from each that is more than a child. */
  emit(count: number, emitter?: string): boolean {
    return this.check(c.fv_instance_emit(this.world.address, this.id, emitter ?? null, count));
  }

  /** Gives birth now, with places or custom data of your own. Returns the particles' ids. */
  emitAt(emitter: string, births: particles.Births): Uint32Array {
    // Writing to no particles checks the channels, so a wrong one leaves no births behind.
    const components = particles.componentsOf(births);
    components.forEach((count, name) => this.#write(emitter, name, [], [], count));
    const ids = particles.emitAt(this, emitter, births);
    if (!this.check(ids !== undefined) || !ids) {
      return new Uint32Array();
    }
    components.forEach((count, name) =>
      this.#write(emitter, name, ids, births.data?.[name] ?? [], count),
    );
    return ids;
  }

  /** Calls `editor` on all of an emitter's particles, up to 128 at a time. */
  editParticles(emitter: string, editor: (span: particles.ParticleSpan) => void): boolean {
    return this.check(particles.edit(this, emitter, editor));
  }

  setParameter(name: string, value: number): boolean {
    return this.check(c.fv_instance_set_parameter(this.world.address, this.id, name, value));
  }

  /** Undefined if it has gone, or the effect has no such parameter. */
  getParameter(name: string): number | undefined {
    const { address } = this.world;
    const double = { size: 8, read: m.getFloat64, write: m.setFloat64 };
    return m.written(double, (at) => c.fv_instance_get_parameter(address, this.id, name, at));
  }

  /** Recolours it at once, live particles too. Null goes back to the effect's own. */
  setPalette(slot: string, palette: Palette | null): boolean {
    const { address } = this.world;
    return this.check(c.fv_instance_set_palette(address, this.id, slot, palette?.address ?? 0));
  }

  /** Overrides a channel, in one emitter or in all that have it. Null goes back to its own value. */
  setData(name: string, value: number | math.ColorLike | null, emitter?: string): boolean {
    const channel = [this.world.address, this.id, emitter ?? null, name] as const;
    if (value === null) {
      return this.check(c.fv_instance_clear_data(...channel));
    }
    return this.check(
      typeof value === 'number'
        ? c.fv_instance_set_data(...channel, value)
        : c.fv_instance_set_data_color(...channel, math.toRgba(value)),
    );
  }

  /** Writes a `per_particle` channel: one number for each id, or four for a colour. */
  writeData(
    emitter: string,
    name: string,
    ids: ArrayLike<number>,
    values: ArrayLike<number>,
  ): boolean {
    const components = values.length > ids.length ? 4 : 1;
    math.checkLength(`the values of "${name}"`, values, components * ids.length);
    return ids.length === 0 ? this.isValid : this.#write(emitter, name, ids, values, components);
  }

  #write(
    emitter: string,
    name: string,
    ids: ArrayLike<number>,
    values: ArrayLike<number>,
    components: number,
  ): boolean {
    const data = { name, components, values: math.toFloats(values) };
    const list = Uint32Array.from(ids);
    const { address } = this.world;
    return this.check(c.fv_instance_write_data(address, this.id, emitter, list, ids.length, data));
  }

  /** Moves it to another effect at once, as an edit would. */
  setEffect(effect: Effect): boolean {
    return this.check(c.fv_instance_set_effect(this.world.address, this.id, effect.address));
  }

  setLayers(layers: number): boolean {
    return this.check(c.fv_instance_set_layers(this.world.address, this.id, layers));
  }

  setSortLayer(layer: number): boolean {
    return this.check(c.fv_instance_set_sort_layer(this.world.address, this.id, layer));
  }

  /** The next step spreads its births along the way there. */
  setTransform(transform: math.Transform): boolean {
    const pose = math.toTransform(transform);
    return this.check(c.fv_instance_set_transform(this.world.address, this.id, pose));
  }

  /** Moves it with no streak of births. */
  teleport(transform: math.Transform): boolean {
    const pose = math.toTransform(transform);
    return this.check(c.fv_instance_teleport(this.world.address, this.id, pose));
  }

  /** Rides on a node while still sitting in its parent. Null ends the ride. */
  follow(node: WorldNode | null): boolean {
    return this.check(c.fv_instance_follow(this.world.address, this.id, idIn(this.world, node)));
  }

  /** Overrides every emitter's space, with nothing moving on screen. Null goes back to theirs. */
  setSpace(space: Space | null): boolean {
    const frame = toSpace(this.world, space);
    return this.check(c.fv_instance_set_space(this.world.address, this.id, frame));
  }

  /** What its shapes of type `receiver` give birth on. */
  setSurface(receiver: Receiver | null): boolean {
    const surface = idIn(this.world, receiver);
    return this.check(c.fv_instance_set_surface(this.world.address, this.id, surface));
  }
}
