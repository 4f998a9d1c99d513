import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Effect, init } from 'favilla';

await init();

export const repository = fileURLToPath(new URL('../..', import.meta.url));

/** Runs the native command, which `make` builds. Set FAVILLA to use another. */
export function runNative(...words) {
  const command = process.env.FAVILLA ?? join(repository, 'build/favilla');
  return execFileSync(command, words, { encoding: 'utf8', cwd: repository });
}

/** An empty folder that goes when the test ends. */
export function scratchFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), 'favilla-'));
  test.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

export function effectOf(emitter, rest = {}) {
  return Effect.from({ favilla: 1, emitters: [{ name: 'a', ...emitter }], ...rest });
}

export function burst(count) {
  return { loop: false, spawn: { bursts: [{ time: 0, count }] } };
}

/** Numbers from 0 to 1, the same for each seed. */
export function randomFrom(seed) {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** For numbers, lists of them and vectors. */
export function assertNear(actual, expected, tolerance = 1e-5) {
  const [got, wanted] = [actual, expected].map((v) =>
    typeof v === 'number' ? [v] : Object.values(v),
  );
  const isNear =
    got.length === wanted.length && got.every((n, i) => Math.abs(n - wanted[i]) <= tolerance);
  assert.ok(isNear, `[${got}] is not within ${tolerance} of [${wanted}]`);
}
