// The manual's JavaScript samples must agree with the package's types.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';

const web = join(import.meta.dirname, '..');
const docs = join(web, '../docs');

/** What the samples take for granted. */
const context = `
import * as Favilla from 'favilla';
import * as Adapter from 'favilla/three';
import * as Three from 'three';
declare global {
  const THREE: typeof Three, Geometry: typeof Favilla.Geometry;
  const world: Favilla.World, effect: Favilla.Effect, effects: Adapter.Effects;
  const renderer: Three.WebGLRenderer, scene: Three.Scene, camera: Three.Camera;
  const rocket: Three.Object3D, gltf: { scene: Three.Group }, splat: Three.Texture;
  const raycaster: Three.Raycaster, dt: number;
  const positions: Float32Array, normals: Float32Array, indices: Uint32Array;
  const muzzle: Three.Vector3, direction: Three.Vector3;
  function playSound(position: unknown): void;
}`;

test("the manual's samples pass the type checker", (t) => {
  // Inside the package, where it can be imported by its own name.
  const folder = mkdtempSync(join(web, 'test', '.samples-'));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'context.d.ts'), context);
  for (const page of readdirSync(docs).filter((name) => name.endsWith('.md'))) {
    const samples = [...readFileSync(join(docs, page), 'utf8').matchAll(/```js\n(.*?)```/gs)];
    samples.forEach(([, text], at) => writeFileSync(join(folder, `${page}-${at}.mts`), text));
  }
  const files = readdirSync(folder);
  assert.ok(files.length > 1);
  const options = '--noEmit --strict --skipLibCheck --module nodenext --target es2022'.split(' ');
  const tsc = join(web, 'node_modules/.bin/tsc');
  const { status, stdout } = spawnSync(tsc, [...options, ...files], {
    cwd: folder,
    encoding: 'utf8',
  });
  assert.equal(status, 0, stdout);
});
