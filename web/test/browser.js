// Runs functions in a page of Chromium that has the package, three.js and the repository's files.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const TYPES = { '.js': 'text/javascript', '.html': 'text/html', '.wasm': 'application/wasm' };

/** Far longer than anything takes, even on a slow machine that is busy. */
export const PATIENCE_MS = 120_000;

/** Serves a folder on a port of its own. */
export async function serve(folder) {
  const server = createServer(async (request, response) => {
    const path = join('/', decodeURIComponent(new URL(request.url, 'http://localhost').pathname));
    const body = await readFile(join(folder, path)).catch(() => null);
    const type = TYPES[extname(path)] ?? 'application/octet-stream';
    response.writeHead(body ? 200 : 404, { 'content-type': type }).end(body);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close() };
}

const CHROMIUM_FLAGS = [
  '--disable-background-networking',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  // WebGL needs an emulated GPU. The page itself is far cheaper to paint without one.
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--disable-gpu-compositing',
];

/** Debian's build of Chromium that has no interface of its own. Set CHROMIUM to use another. */
export function launch() {
  const executablePath = process.env.CHROMIUM ?? '/usr/bin/chromium-headless-shell';
  return chromium.launch({ executablePath, args: CHROMIUM_FLAGS });
}

/** `complaints` gathers uncaught errors, and all that WebGL and three.js warn of. */
export async function openPage(browser, url) {
  const page = await browser.newPage();
  const complaints = [];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on('pageerror', (error) => complaints.push(String(error)));
  page.on('console', (message) => {
    const isNoise = /GPU stall|Failed to load resource|CONTEXT_LOST/.test(message.text());
    if (['warning', 'error'].includes(message.type()) && !isNoise) {
      complaints.push(message.text());
    }
  });
  await page.goto(url);
  return { page, complaints };
}

/** `run(work, argument)` calls `work(stage.js, argument)` in the page, and fails on a complaint. */
export async function openStage() {
  const server = await serve(fileURLToPath(new URL('../..', import.meta.url)));
  const browser = await launch();
  const { page, complaints } = await openPage(browser, `${server.url}/web/test/stage.html`);
  async function run(work, argument) {
    const call = `(stage) => (${work})(stage, ${JSON.stringify(argument)})`;
    const result = await page.evaluate(`import('./stage.js').then(${call})`);
    if (complaints.length > 0) {
      throw new Error(complaints.splice(0).join('\n'));
    }
    return result;
  }
  return { run, close: () => Promise.all([browser.close(), server.close()]) };
}
