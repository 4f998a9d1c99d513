// The package as users get it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';
import { launch, openPage, serve } from './browser.js';
import { repository, scratchFolder } from './support.js';

const web = join(repository, 'web');

/** This guards against growth. The aim is 150 KB, and docs/web.md says how far off that is. */
const MOST_GZIPPED_BYTES = 300_000;

test('the wasm stays within its size', () => {
  const { length } = gzipSync(readFileSync(join(web, 'dist/favilla.wasm')), { level: 9 });
  assert.ok(length <= MOST_GZIPPED_BYTES, `it is ${length} bytes gzipped`);
});

/** Installs the tarball, and lends the project our copy of three.js. */
function makeProject(folder) {
  const run = (command, ...words) =>
    execFileSync(command, words, { cwd: folder, encoding: 'utf8' });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  const tarball = run('npm', 'pack', '--silent', web).trim();
  run('npm', 'install', '--silent', '--offline', '--no-audit', `./${tarball}`);
  for (const name of ['three', '@types']) {
    symlinkSync(join(web, 'node_modules', name), join(folder, 'node_modules', name));
  }
  return run;
}

/** Runs in the page: whether the frame that has just been drawn has some of the comet's colour. */
function showsComet() {
  const canvas = document.querySelector('canvas');
  const paint = new OffscreenCanvas(64, 36).getContext('2d');
  paint.drawImage(canvas, 0, 0, 64, 36);
  const { data } = paint.getImageData(0, 0, 64, 36);
  return data.some((red, at) => at % 4 === 0 && red > 100 && red > data[at + 2] + 40);
}

test("the tarball runs in Node.js, and checks and runs the README's example", async (t) => {
  const folder = scratchFolder(t);
  const run = makeProject(folder);
  const script =
    'const { init, World } = await import("favilla"); await init(); console.log(new World().stats.simd)';
  assert.equal(run(process.execPath, '--input-type=module', '-e', script), 'wasm\n');

  const [, example] = /```js\n(.*?)```/s.exec(readFileSync(join(web, 'README.md'), 'utf8'));
  writeFileSync(join(folder, 'main.ts'), example);
  const options = '--noEmit --strict --module nodenext --target es2022 --types three'.split(' ');
  run(join(web, 'node_modules/.bin/tsc'), ...options, '--skipDefaultLibCheck', 'main.ts');

  writeFileSync(join(folder, 'index.html'), '<body><script type="module" src="main.ts"></script>');
  await build({ root: folder, logLevel: 'error', build: { minify: false } });
  const [server, browser] = [await serve(join(folder, 'dist')), await launch()];
  t.after(() => Promise.all([server.close(), browser.close()]));
  const { page, complaints } = await openPage(browser, `${server.url}/index.html`);
  // Frame callbacks run in the order of asking, and ours must follow the example's.
  await page.waitForSelector('canvas');
  await page.waitForFunction(showsComet);
  assert.deepEqual(complaints, []);
});
