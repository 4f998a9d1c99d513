import { type Budget, type Cost, type EffectCost, readEffectCosts, toCost } from './budget.js';
import { type Camera, toCamera } from './camera.js';
import * as decal from './decal.js';
import type { Effect } from './effect.js';
import { FavillaError } from './error.js';
import { type EventOf, readEvents, type WorldEvent } from './events.js';
import * as c from './generated/c.js';
import type { Geometry } from './geometry.js';
import { Handles, idIn } from './handle.js';
import { Instance, type PlayOptions, toPlayDef } from './instance.js';
import { type Bounds, fromBounds, toTransform, withDefaults } from './math.js';
import { type NodeOptions, WorldNode } from './node.js';
import { type Particle, readParticles } from './particles.js';
import * as receiver from './receiver.js';
import { Snapshot } from './snapshot.js';
import { errorAt } from './wasm/failure.js';
import { addHook, hookAddresses, removeHook, rethrow } from './wasm/hooks.js';
import * as m from './wasm/memory.js';
import { Owner } from './wasm/owner.js';

export interface WorldOptions {
  /** The first seed that `play` hands out. 0. */
  seed?: number;
  /** Births past this many alive are dropped and counted. 4,194,304. */
  maxParticles?: number;
  /** Past a limit, the oldest decals fade out. */
  decals?: Partial<decal.DecalLimits>;
}

/** As the C library has them, with the counts as numbers. */
export type WorldStats = {
  [Key in keyof c.WorldStats]: c.WorldStats[Key] extends bigint ? number : c.WorldStats[Key];
};

/** A point light that a particle gives off. */
export interface ParticleLight extends Omit<c.ParticleLight, 'instance' | 'userData'> {
  instance: Instance;
}

type Listener = (event: WorldEvent) => void;

function withNumbers(stats: object): unknown {
  return Object.fromEntries(
    Object.entries(stats).map(([key, n]) => [key, typeof n === 'bigint' ? Number(n) : n]),
  );
}

/** Holds nodes, playing effects and decals, and moves them through time. */
export class World extends Owner {
  /** @internal */
  readonly handles = {
    nodes: new Handles(this, WorldNode),
    instances: new Handles(this, Instance),
    receivers: new Handles(this, receiver.Receiver),
    decals: new Handles(this, decal.Decal),
    decalMaterials: new Handles(this, decal.DecalMaterial),
  };
  /** @internal How often it has been restored, for those who remember what they have told it. */
  restores = 0;
  readonly #listeners = new Map<string, Set<Listener>>();
  #decalLimits: decal.DecalLimits;
  #rayCaster = 0;
  #isInHook = false;

  constructor({ seed, maxParticles, decals = {} }: WorldOptions = {}) {
    const defaults = c.fv_default_world_def();
    const limits = withDefaults(defaults.decals, decals as decal.DecalLimits);
    const def = withDefaults<c.WorldDefInput>(defaults, { seed, maxParticles, decals: limits });
    super(c.fv_world_create(def), c.fv_world_destroy);
    this.#decalLimits = limits;
  }

  /** @internal */
  override get address(): number {
    if (this.#isInHook) {
      throw new FavillaError('invalid', 'a ray caster or an editor must not call its world');
    }
    return super.address;
  }

  /** @internal Runs the user's code in the middle of a call of the core. */
  whileInHook(work: () => void): void {
    this.#isInHook = true;
    try {
      work();
    } finally {
      this.#isInHook = false;
    }
  }

  /** @internal Throws why the latest call failed. */
  fail(): never {
    throw errorAt(c.fv_world_error(this.address));
  }

  override dispose(): void {
    if (!this.isDisposed) {
      this.setRayCaster(null);
    }
    super.dispose();
  }

  /** The node that holds all others. */
  get root(): WorldNode {
    return this.handles.nodes.get(c.fv_world_root(this.address));
  }

  createNode(options: NodeOptions = {}): WorldNode {
    const parent = idIn(this, options.parent);
    const id = c.fv_node_create(this.address, parent, toTransform(options));
    const node = this.handles.nodes.made(id);
    try {
      node.setName(options.name ?? null);
    } catch (error) {
      node.destroy();
      throw error;
    }
    return node;
  }

  findNode(name: string): WorldNode | null {
    return this.handles.nodes.find(c.fv_node_find(this.address, name));
  }

  /** Starts an instance. Unless it has `keep`, it frees itself when it finishes. */
  play(effect: Effect, options: PlayOptions = {}): Instance {
    const id = c.fv_play(this.address, effect.address, toPlayDef(this, options));
    const instance = this.handles.instances.made(id);
    instance.userData = options.userData;
    return instance;
  }

  /**
   * Advances by `dt` seconds, calls the listeners, and returns what happened. The frame rate does
   * not change the picture. A step of 0 takes up edits.
   */
  step(dt: number): WorldEvent[] {
    const isWhole = c.fv_world_step(this.address, dt);
    rethrow();
    const failure = isWhole ? undefined : errorAt(c.fv_world_error(this.address));
    // A step that was refused leaves the last one's events. One that ran short of memory has new.
    const events = isWhole || failure?.code === 'memory' ? readEvents(this) : [];
    for (const event of events) {
      this.#listeners.get(event.type)?.forEach((listener) => listener(event));
    }
    if (failure) {
      throw failure;
    }
    return events;
  }

  /** Calls `listener` after each step, for each event of that type. Returns what ends that. */
  on<Type extends WorldEvent['type']>(
    type: Type,
    listener: (event: EventOf<Type>) => void,
  ): () => void {
    m.enumValue(c.fv_event_type, type, "an event's type");
    const listeners = this.#listeners.get(type) ?? new Set();
    this.#listeners.set(type, listeners.add(listener as Listener));
    return () => listeners.delete(listener as Listener);
  }

  /** Saves all that is in it. Give a snapshot to use its memory again. */
  save(snapshot = new Snapshot()): Snapshot {
    this.#check(c.fv_world_save(this.address, snapshot.address));
    const tables = Object.values(this.handles).map((handles) => handles.save());
    snapshot.source = { world: this, tables, decalLimits: this.#decalLimits };
    return snapshot;
  }

  /**
   * Goes back, or forward, to a snapshot. What was in the world then is valid again, and what was
   * made since has gone, with no event. Edits of effects are not undone.
   */
  restore(snapshot: Snapshot): void {
    this.#check(c.fv_world_restore(this.address, snapshot.address));
    const { world, tables = [], decalLimits = this.#decalLimits } = snapshot.source ?? {};
    Object.values(this.handles).forEach((own, kind) =>
      own.restore(world === this ? tables[kind] : []),
    );
    this.#decalLimits = decalLimits;
    this.restores++;
  }

  get stats(): WorldStats {
    return withNumbers(c.fv_world_get_stats(this.address)) as WorldStats;
  }

  get budget(): Budget {
    return c.fv_world_get_budget(this.address);
  }

  /** Changes the settings that are given, from the next step. */
  setBudget(budget: Partial<Budget>): void {
    this.#check(c.fv_world_set_budget(this.address, withDefaults(this.budget, budget as Budget)));
  }

  /** Says where the coming steps are seen from. With none, everything is near and in view. */
  setViewers(cameras: readonly Camera[]): void {
    const inputs = new m.Many(cameras.map((camera) => toCamera(camera) ?? {}));
    this.#check(c.fv_world_set_viewers(this.address, inputs, cameras.length));
  }

  get cost(): Cost {
    return toCost(c.fv_world_get_cost(this.address));
  }

  /** In the order in which the effects were played. */
  get effectCosts(): EffectCost[] {
    return readEffectCosts(this);
  }

  /** Has each step time each instance, for the costs' `seconds`. */
  setTimed(isTimed: boolean): void {
    c.fv_world_set_timer(this.address, isTimed ? hookAddresses().readClock : 0, 0);
  }

  /** A box in the root's frame around everything that would be drawn, or null if that is nothing. */
  get bounds(): Bounds | null {
    return fromBounds(c.fv_world_bounds(this.address));
  }

  /** Of the live particles, to compare runs and machines. It is the same natively. */
  hash(): string {
    return c.fv_world_hash(this.address).toString(16).padStart(16, '0');
  }

  /** Every live particle, for tools and tests. To draw them, use a `DrawList`. */
  particles(): Particle[] {
    return readParticles(this);
  }

  /** The `most` that matter most, of the lights that reach what the camera sees. */
  lights(most: number, camera?: Camera): ParticleLight[] {
    if (m.signed(most, 'most') < 0) {
      throw new FavillaError('invalid', `most must not be negative, not ${most}`);
    }
    return m.scoped(() => {
      const lights = m.temporary(most * c.fv_particle_light.size);
      const count = c.fv_world_get_lights(this.address, toCamera(camera), lights, most);
      return m
        .getStructs(c.fv_particle_light, lights, Math.min(count, most))
        .map((light) => ({ ...light, instance: this.handles.instances.get(light.instance) }));
    });
  }

  /** Supplies one of an effect's `shapeMeshes`. Until then, the shape acts as a point. */
  setShapeMesh(path: string, geometry: Geometry | null): void {
    this.#check(c.fv_world_set_shape_mesh(this.address, path, geometry?.address ?? 0));
  }

  /** A world that has one is not collected: dispose of it, or set null. */
  setRayCaster(caster: receiver.RayCaster | null): void {
    const { address } = this;
    removeHook(this.#rayCaster);
    if (caster) {
      this.#rayCaster = addHook((sweeps, count, mask) => {
        this.whileInHook(() => receiver.answerSweeps(caster, sweeps, count, mask));
        return 0;
      });
    }
    c.fv_world_set_ray_caster(address, caster ? hookAddresses().castRays : 0, this.#rayCaster);
  }

  /** Something that takes decals and stops rays: one geometry, or parts that are numbered from 0. */
  createReceiver(
    shape: Geometry | readonly receiver.Part[],
    options: receiver.ReceiverOptions = {},
  ): receiver.Receiver {
    const id = c.fv_receiver_create(this.address, receiver.toReceiverDef(this, shape, options));
    return Object.assign(this.handles.receivers.made(id), { userData: options.userData });
  }

  /** The nearest hit on the receivers whose mask shares a bit with `mask`, as they are posed. */
  castRay(ray: receiver.Ray, mask = ~0): receiver.RayHit | null {
    return this.castRays([ray], mask)[0];
  }

  /** The same for many rays, which is several times faster on receivers that deform. */
  castRays(rays: readonly receiver.Ray[], mask = ~0): (receiver.RayHit | null)[] {
    return receiver.castRays(this, rays, mask);
  }

  createDecalMaterial(options: decal.DecalMaterialOptions = {}): decal.DecalMaterial {
    const { effect, kind, seed, userData } = options;
    const id = c.fv_decal_material_create(this.address, { effect: effect?.address, kind, seed });
    return Object.assign(this.handles.decalMaterials.made(id), { userData });
  }

  /** Cuts a decal now. */
  stamp(options: decal.DecalOptions): decal.Decal {
    const id = c.fv_stamp(this.address, decal.toDecalDef(this, options));
    return Object.assign(this.handles.decals.made(id), { userData: options.userData });
  }

  /** Puts a decal in the queue, which each step works on for a bounded time. An event follows. */
  stampLater(options: decal.DecalOptions): decal.Decal {
    const id = c.fv_stamp_later(this.address, decal.toDecalDef(this, options));
    return Object.assign(this.handles.decals.made(id), { userData: options.userData });
  }

  /** Removes the marks that match, or with no filter all. */
  removeDecals(filter: decal.DecalFilter = {}): void {
    this.#check(c.fv_world_remove_decals(this.address, decal.toDecalFilter(this, filter)));
  }

  /** Changes those that are given, at once. */
  setDecalLimits(limits: Partial<decal.DecalLimits>): void {
    const merged = withDefaults(this.#decalLimits, limits as decal.DecalLimits);
    this.#check(c.fv_world_set_decal_limits(this.address, merged));
    this.#decalLimits = merged;
  }

  get decalStats(): decal.DecalStats {
    return withNumbers(c.fv_world_get_decal_stats(this.address)) as decal.DecalStats;
  }

  #check(succeeded: boolean): void {
    if (!succeeded) {
      this.fail();
    }
  }
}
