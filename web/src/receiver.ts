import * as c from './generated/c.js';
import { Geometry } from './geometry.js';
import { Handle, idIn } from './handle.js';
import * as math from './math.js';
import type { WorldNode } from './node.js';
import * as m from './wasm/memory.js';
import type { World } from './world.js';

/** One mesh of a receiver. */
export interface Part {
  geometry: Geometry;
  /** The receiver's, unless it is given. */
  node?: WorldNode;
  /** Its place in that node. */
  matrix?: math.MatrixLike;
}

export interface ReceiverOptions {
  /** The root, unless it is given. Destroying the node destroys the receiver. */
  node?: WorldNode;
  /** Takes the decals and rays whose mask shares a bit with it. 1. */
  mask?: number;
  /** Its decals are drawn by cameras whose mask shares a bit with it. 1. */
  layers?: number;
  userData?: unknown;
}

/** In the root's frame. A `THREE.Ray` is one. */
export interface Ray {
  origin: math.Vec3Like;
  direction: math.Vec3Like;
  maxDistance?: number;
  /** Also hits triangles from behind. */
  backFaces?: boolean;
}

export interface RayHit extends Omit<c.RayHit, 'found'> {
  receiver: Receiver;
  part: number;
}

/** Something that takes decals and stops rays. Its poses are for one part, or else for all. */
export class Receiver extends Handle {
  get isValid(): boolean {
    return c.fv_receiver_is_valid(this.world.address, this.id);
  }

  /** The part's place in its node. */
  setMatrix(matrix: math.MatrixLike, part = c.FV_ALL_PARTS): boolean {
    const { address } = this.world;
    return this.check(c.fv_receiver_set_matrix(address, this.id, part, math.toMatrix(matrix)));
  }

  /** For each bone, sixteen numbers: its joint's matrix times its inverse bind matrix. */
  setBones(bones: ArrayLike<number> | null, part = c.FV_ALL_PARTS): boolean {
    const count = Math.ceil((bones?.length ?? 0) / 16);
    math.checkLength('bones', bones ?? [], 16 * count);
    const floats = bones && math.toFloats(bones);
    return this.check(c.fv_receiver_set_bones(this.world.address, this.id, part, floats, count));
  }

  setMorphWeights(weights: ArrayLike<number> | null, part = c.FV_ALL_PARTS): boolean {
    const [floats, count] = [weights && math.toFloats(weights), weights?.length ?? 0];
    const { address } = this.world;
    return this.check(c.fv_receiver_set_morph_weights(address, this.id, part, floats, count));
  }

  /** Decals that it already has stay. */
  setMask(mask: number): boolean {
    return this.check(c.fv_receiver_set_mask(this.world.address, this.id, mask));
  }

  /** 0 hides its decals. */
  setLayers(layers: number): boolean {
    return this.check(c.fv_receiver_set_layers(this.world.address, this.id, layers));
  }

  /** Frees the decals on it too. */
  destroy(): boolean {
    return this.check(c.fv_receiver_destroy(this.world.address, this.id));
  }
}

/** @internal */
export function toReceiverDef(
  world: World,
  shape: Geometry | readonly Part[],
  { node, mask, layers }: ReceiverOptions,
): c.ReceiverDefInput {
  const given: readonly Part[] = shape instanceof Geometry ? [{ geometry: shape }] : shape;
  const parts = given.map((part) => ({
    geometry: part.geometry.address,
    node: idIn(world, part.node),
    matrix: part.matrix && math.toMatrix(part.matrix),
  }));
  return math.withDefaults<c.ReceiverDefInput>(c.fv_default_receiver_def(), {
    ...{ mask, layers, node: idIn(world, node) },
    parts: new m.Many(parts),
    partCount: parts.length,
  });
}

/** @internal */
export function castRays(world: World, rays: readonly Ray[], mask: number): (RayHit | null)[] {
  const inputs = rays.map(({ origin, direction, maxDistance = Infinity, backFaces }) => {
    return { origin, direction, maxDistance, backFaces };
  });
  return m.scoped(() => {
    const hits = m.temporary(rays.length * c.fv_receiver_hit.size);
    c.fv_world_cast_rays(world.address, new m.Many(inputs), rays.length, mask, hits);
    return m.getStructs(c.fv_receiver_hit, hits, rays.length).map(({ surface, receiver, part }) => {
      const { found, ...hit } = surface;
      return found ? { ...hit, part, receiver: world.handles.receivers.get(receiver) } : null;
    });
  });
}

/**
 * Your own physics, for emitters with `"collision": { "host": true }`. It gives the nearest hit on
 * a particle's way through a part of a step, or null. It must not call the world.
 */
export type RayCaster = (
  from: math.Vec3,
  to: math.Vec3,
  mask: number,
) => { point: math.Vec3Like; normal: math.Vec3Like } | null | undefined;

/** @internal */
export function answerSweeps(caster: RayCaster, sweeps: number, count: number, mask: number): void {
  m.getStructs(c.fv_sweep, sweeps, count).forEach(({ from, to }, index) => {
    const hit = caster(from, to, mask >>> 0);
    if (hit) {
      const answer = { found: true, point: hit.point, normal: hit.normal };
      c.fv_sweep.write(sweeps + index * c.fv_sweep.size, answer);
    }
  });
}
