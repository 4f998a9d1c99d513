import { FavillaError } from './error.js';
import { rethrow } from './wasm/hooks.js';
import type { World } from './world.js';

/** @internal */
export interface Id {
  index: number;
  generation: number;
}

/** @internal */
export type Table = (Handle | undefined)[];

const NULL_ID: Id = { index: 0, generation: 0 };
const STALE_ID: Id = { index: 2 ** 31 - 1, generation: 1 };

/** Something in a world. Once it is gone, calls that would change it do nothing and return false. */
export abstract class Handle {
  /** Yours. */
  userData: unknown;
  readonly world: World;
  readonly #id: Id;
  readonly #table: Table;

  /** @internal */
  constructor(world: World, id: Id, table: Table) {
    this.world = world;
    this.#id = id;
    this.#table = table;
  }

  /** @internal After a restore, the core hands out the ids of what vanished again. */
  get id(): Id {
    return this.#table[this.#id.index] === this ? this.#id : STALE_ID;
  }

  abstract get isValid(): boolean;

  /** Throws why a call failed, unless that is only that this has gone. */
  protected check(succeeded: boolean): boolean {
    rethrow();
    return succeeded || (this.isValid && this.world.fail());
  }
}

/** @internal An id means nothing, or something else, in another world. */
export function idIn(world: World, handle: Handle | null | undefined): Id {
  if (handle && handle.world !== world) {
    throw new FavillaError('invalid', `that ${handle.constructor.name} is in another world`);
  }
  return handle?.id ?? NULL_ID;
}

/** @internal Gives one object for each id. The core uses its indices again, so this stays small. */
export class Handles<Kind extends Handle> {
  readonly #byIndex: (Kind | undefined)[] = [];

  constructor(
    private readonly world: World,
    private readonly Kind: new (world: World, id: Id, table: Table) => Kind,
  ) {}

  get(id: Id): Kind {
    const known = this.#byIndex[id.index];
    if (known?.id.generation === id.generation) {
      return known;
    }
    const handle = new this.Kind(this.world, id, this.#byIndex);
    if (!known || known.id.generation < id.generation) {
      this.#byIndex[id.index] = handle;
    }
    return handle;
  }

  find(id: Id): Kind | null {
    return id.generation === 0 ? null : this.get(id);
  }

  /** For the id from a call that makes something, which is null if it failed. */
  made(id: Id): Kind {
    return this.find(id) ?? this.world.fail();
  }

  save(): Table {
    return this.#byIndex.slice();
  }

  restore(saved: Table): void {
    this.#byIndex.length = 0;
    saved.forEach((handle, index) => (this.#byIndex[index] = handle as Kind));
  }
}
