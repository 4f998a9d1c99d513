// Lets C call JavaScript. A hook's `user` pointer is a function's number here.
import * as c from '../generated/c.js';

type Hook = (first: number, second: number, third: number) => number | undefined;

const hooks = new Map<number, Hook>();
let lastNumber = 0;
let addresses: c.WebHooks | undefined;

/** Unwinding through C would leave it half done, so what a hook throws waits until C returns. */
let waiting: { thrown: unknown } | undefined;

function call(user: number, first: number, second: number, third: number): number {
  try {
    return waiting ? 0 : (hooks.get(user)?.(first, second, third) ?? 0);
  } catch (thrown) {
    waiting = { thrown };
    return 0;
  }
}

export const imports = {
  visit: call,
  loadTree: call,
  readFile: call,
  castRays: call,
  readClock: (): number => performance.now() / 1000,
};

/** The C function pointers that lead here. */
export function hookAddresses(): c.WebHooks {
  return (addresses ??= c.fv_web_get_hooks());
}

export function addHook(hook: Hook): number {
  hooks.set(++lastNumber, hook);
  return lastNumber;
}

export function removeHook(user: number): void {
  hooks.delete(user);
}

/** Throws what a hook has thrown since the last call, if anything. */
export function rethrow(): void {
  if (waiting) {
    const { thrown } = waiting;
    waiting = undefined;
    throw thrown;
  }
}

/** Gives `work` the hook's number, which is good until it returns. */
export function withHook<Result>(hook: Hook, work: (user: number) => Result): Result {
  const user = addHook(hook);
  try {
    return work(user);
  } finally {
    removeHook(user);
    rethrow();
  }
}
