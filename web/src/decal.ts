import type { Effect } from './effect.js';
import * as c from './generated/c.js';
import { Handle, idIn } from './handle.js';
import * as math from './math.js';
import type { Receiver } from './receiver.js';
import * as m from './wasm/memory.js';
import type { World } from './world.js';

/** Give a kind of decal, a material of your own, or both. */
export interface DecalMaterialOptions {
  effect?: Effect;
  /** One of the effect's `decals`. It may be left out if there is only one. */
  kind?: string;
  /** For the kind's random values. */
  seed?: number;
  /** Your own material, which comes back with each batch. */
  userData?: unknown;
}

/** What decals look like. */
export class DecalMaterial extends Handle {
  get isValid(): boolean {
    return c.fv_decal_material_is_valid(this.world.address, this.id);
  }

  /** Frees its decals, and cancels those that are waiting. */
  destroy(): boolean {
    return this.check(c.fv_decal_material_destroy(this.world.address, this.id));
  }
}

/** A box in the root's frame, and how to mark what is in it. */
export interface DecalOptions {
  /** Centres the box on a hit, facing the surface. */
  hit?: { point: math.Vec3Like; normal: math.Vec3Like };
  /** The centre of the box. */
  position?: math.Vec3Like;
  /** Towards the surface. -z. */
  direction?: math.Vec3Like;
  /** The top of the picture. +y. */
  up?: math.Vec3Like;
  /** Width, height and depth, or one number for all. That of the material's kind, if not given. */
  size?: math.Vec3Like | number;
  /** From the surface to the decal. 0.005. */
  lift?: number;
  /** Triangles that are turned this far from the projector are left out. 80 degrees. */
  maxAngle?: number;
  /** Alpha falls from here to nothing at `maxAngle`. 65 degrees. */
  fadeAngle?: number;
  /** Also marks triangles that face away. */
  backFaces?: boolean;
  /** Leaves out what is hidden behind any other surface in the box. */
  occlusion?: boolean;
  /** The UVs at the bottom left and the top right, for an atlas or a flip. */
  uvMin?: readonly [number, number];
  uvMax?: readonly [number, number];
  color?: math.ColorLike;
  /** How many of a vertex's heaviest bones are kept: 1 to 8. 8. */
  maxInfluences?: number;

  /** Plain white, unless it is given. */
  material?: DecalMaterial;
  /** The only receivers to mark. */
  receivers?: readonly Receiver[];
  /** Marks only receivers whose mask shares a bit with it. */
  mask?: number;
  /** Groups have separate batches, and can be removed as one. */
  group?: number;
  /** Seconds, in place of its kind's. `Infinity` makes it stay. */
  lifetime?: number;
  /** The world's limits neither count nor evict it. */
  permanent?: boolean;
  /** Keeps it valid until `destroy`, even with no marks. */
  keep?: boolean;
  userData?: unknown;
}

/** Each member narrows it. */
export interface DecalFilter {
  receiver?: Receiver;
  /** Of `receiver`. */
  part?: number;
  material?: DecalMaterial;
  group?: number;
}

/** `launching` is waiting in the queue. A decal that marked nothing is also `completed`. */
export type DecalState = c.DecalState;
export type DecalInfo = Omit<c.DecalInfo, 'material' | 'userData'>;
export type DecalLimits = c.DecalLimits;
export type DecalStats = Omit<c.DecalStats, 'evicted'> & { evicted: number };

/** A decal as posed and lifted, in the root's frame, with anticlockwise fronts. */
export interface PosedDecal {
  vertices: c.PosedVertex[];
  indices: Uint32Array;
}

export class Decal extends Handle {
  get isValid(): boolean {
    return this.state !== 'gone';
  }

  get state(): DecalState {
    return c.fv_decal_get_state(this.world.address, this.id);
  }

  /** Undefined once it has gone. */
  get info(): DecalInfo | undefined {
    const { address } = this.world;
    return m.written(c.fv_decal_info, (at) => c.fv_decal_get_info(address, this.id, at));
  }

  /** For tools and tests. To draw decals, use a `DecalList`. */
  read(): PosedDecal {
    const { vertexCount = 0, indexCount = 0 } = this.info ?? {};
    return m.scoped(() => {
      const vertices = m.temporary(vertexCount * c.fv_posed_vertex.size);
      const indices = m.temporary(4 * indexCount);
      c.fv_decal_read(this.world.address, this.id, vertices, indices);
      return {
        vertices: m.getStructs(c.fv_posed_vertex, vertices, vertexCount),
        indices: m.uintsAt(indices, indexCount).slice(),
      };
    });
  }

  /** Takes it out of the queue. False if it is not waiting there. */
  cancel(): boolean {
    return c.fv_decal_cancel(this.world.address, this.id);
  }

  /** Fades it to nothing, and then removes it. */
  fadeOut(seconds: number): boolean {
    return this.check(c.fv_decal_fade_out(this.world.address, this.id, seconds));
  }

  destroy(): boolean {
    return this.check(c.fv_decal_destroy(this.world.address, this.id));
  }
}

function reversed(v: math.Vec3Like): math.Vec3Like {
  return m.isArray(v) ? [-v[0], -v[1], -v[2]] : [-v.x, -v.y, -v.z];
}

function toProjection(options: DecalOptions, base: c.Projection): c.ProjectionInput {
  const { hit, size = base.size } = options;
  const color = options.color === undefined ? undefined : math.toRgba(options.color);
  return {
    position: options.position ?? hit?.point ?? base.position,
    direction: options.direction ?? (hit ? reversed(hit.normal) : base.direction),
    up: options.up ?? base.up,
    size: typeof size === 'number' ? [size, size, size] : size,
    lift: options.lift ?? base.lift,
    maxAngle: options.maxAngle ?? base.maxAngle,
    fadeAngle: options.fadeAngle ?? base.fadeAngle,
    backFaces: options.backFaces ?? base.backFaces,
    occlusion: options.occlusion ?? base.occlusion,
    uvMin: options.uvMin ?? base.uvMin,
    uvMax: options.uvMax ?? base.uvMax,
    color: color ? [color.r, color.g, color.b, color.a] : base.color,
    maxInfluences: options.maxInfluences ?? base.maxInfluences,
  };
}

let defaults: c.DecalDef | undefined;

/** @internal */
export function toDecalDef(world: World, options: DecalOptions): c.DecalDefInput {
  defaults ??= c.fv_default_decal_def();
  const { receivers } = options;
  return {
    projection: toProjection(options, defaults.projection),
    material: idIn(world, options.material),
    receivers: receivers && new m.Many(receivers.map((receiver) => idIn(world, receiver))),
    receiverCount: receivers?.length,
    mask: options.mask ?? defaults.mask,
    group: options.group,
    lifetime: options.lifetime,
    permanent: options.permanent,
    keep: options.keep,
    cookie: defaults.cookie,
  };
}

/** @internal */
export function toDecalFilter(world: World, filter: DecalFilter): c.DecalFilterInput {
  return {
    receiver: idIn(world, filter.receiver),
    hasPart: filter.part !== undefined,
    part: filter.part,
    hasMaterial: filter.material !== undefined,
    material: idIn(world, filter.material),
    hasGroup: filter.group !== undefined,
    group: filter.group,
  };
}
