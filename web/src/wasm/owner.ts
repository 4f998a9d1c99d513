import { FavillaError } from '../error.js';
import { outOfMemory } from './memory.js';

type Free = (address: number) => void;

const abandoned = new FinalizationRegistry<{ address: number; free: Free }>(({ address, free }) =>
  free(address),
);

/** Something that holds memory in C. */
export abstract class Owner {
  #address: number;
  readonly #free: Free;

  /** @internal `free` must not refer to the object, or that would never be collected. */
  protected constructor(address: number, free: Free) {
    this.#address = address || outOfMemory();
    this.#free = free;
    abandoned.register(this, { address, free }, this);
  }

  /** @internal */
  get address(): number {
    if (this.#address === 0) {
      throw new FavillaError('invalid', `this ${this.constructor.name} has been disposed`);
    }
    return this.#address;
  }

  get isDisposed(): boolean {
    return this.#address === 0;
  }

  /** Frees it now, which the garbage collector would do some time later. Twice is harmless. */
  dispose(): void {
    if (this.#address !== 0) {
      abandoned.unregister(this);
      this.#free(this.#address);
      this.#address = 0;
    }
  }
}
