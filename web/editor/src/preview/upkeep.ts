// Two aids for keeping the preview in step: seeing what has changed, and jobs that take a while.
import { attempt } from '../notices.ts';

/** A job waits for this long a pause in the edits. */
const PAUSE_MS = 180;

export class Changes {
  readonly #seen = new Map<string, unknown[]>();

  /** Whether any input differs from the last call with this name. The first call says yes. */
  affect(name: string, ...inputs: unknown[]): boolean {
    const old = this.#seen.get(name);
    this.#seen.set(name, inputs);
    return !old || inputs.some((input, i) => input !== old[i]);
  }
}

/** One kind of job, of which only the latest counts. */
export class Job {
  isBusy = false;
  #latest: AbortController | undefined;

  /** The first starts at once. */
  start(work: (signal: AbortSignal) => Promise<void>): void {
    const delay = this.#latest ? PAUSE_MS : 0;
    this.cancel();
    const { signal } = (this.#latest = new AbortController());
    const run = async (): Promise<void> => {
      try {
        signal.throwIfAborted();
        await work(signal);
      } finally {
        this.isBusy &&= signal.aborted;
      }
    };
    this.isBusy = true;
    setTimeout(() => attempt(run()), delay);
  }

  cancel(): void {
    this.#latest?.abort();
  }
}
