// Measures what a frame costs. A page's clock is coarse, so it reports means.
import type { World } from 'favilla';
import { useReport } from './transport.ts';

const REPORT_EVERY_MS = 250;

class Mean {
  #sum = 0;
  #count = 0;
  #last: number | undefined;

  add(value: number): void {
    this.#sum += value;
    this.#count++;
  }

  /** Of those added since the last call, or what that gave if there are none. */
  take(): number | undefined {
    if (this.#count > 0) this.#last = this.#sum / this.#count;
    this.#sum = this.#count = 0;
    return this.#last;
  }
}

export class Meter {
  readonly #steps = new Mean();
  readonly #draws = new Mean();
  #lastReport = -Infinity;

  timeStep(step: () => void): void {
    const start = performance.now();
    step();
    this.#steps.add(performance.now() - start);
  }

  /**
   * A still picture is reported at once, as no other may follow it. Its time is left out, since
   * that is often the compiling of shaders.
   */
  noteFrame(world: World, drawMs: number, isStill: boolean): void {
    if (!isStill) this.#draws.add(drawMs);
    if (!isStill && performance.now() - this.#lastReport < REPORT_EVERY_MS) return;
    this.#lastReport = performance.now();
    const { decals, permanent } = world.decalStats;
    useReport.setState({
      particles: world.stats.alive,
      decals: decals + permanent,
      stepMs: this.#steps.take(),
      drawMs: this.#draws.take(),
    });
  }
}
