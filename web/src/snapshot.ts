import type { DecalLimits } from './decal.js';
import * as c from './generated/c.js';
import type { Table } from './handle.js';
import { Owner } from './wasm/owner.js';
import type { World } from './world.js';

/** A saved world, for rollback and for scrubbing. `World.save` fills it. */
export class Snapshot extends Owner {
  /** @internal What the world had in JavaScript. */
  source: { world: World; tables: Table[]; decalLimits: DecalLimits } | undefined;

  constructor() {
    super(c.fv_snapshot_create(null), c.fv_snapshot_destroy);
  }

  get byteLength(): number {
    return c.fv_snapshot_size(this.address);
  }
}
