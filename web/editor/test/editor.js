// Drives the built editor in Chromium, as a user would.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { after, before, test } from 'node:test';
import { unzipSync } from 'fflate';
import { preview } from 'vite';
import { launch, PATIENCE_MS } from '../../test/browser.js';
import { repository, scratchFolder } from '../../test/support.js';

export const fromTop = (path) => join(repository, path);

let browser;
let server;
let site;

before(async () => {
  server = await preview({ root: fromTop('web/editor'), preview: { host: '127.0.0.1', port: 0 } });
  [site] = server.resolvedUrls.local;
  browser = await launch();
});

after(() => Promise.all([browser.close(), server.close()]));

class Editor {
  constructor(page, folder) {
    this.page = page;
    this.folder = folder;
  }

  visit(address = '') {
    return this.page.goto(site + address);
  }

  button(name, within = this.page) {
    return within.getByRole('button', { name, exact: true });
  }

  /** By its path, such as `emitters[0].start.size`. */
  field(path) {
    return this.page.locator(`[data-path="${path}"]`);
  }

  get outline() {
    return this.page.getByRole('navigation', { name: 'Outline' });
  }

  get canvas() {
    return this.page.getByRole('img', { name: 'Preview' });
  }

  emitterNames() {
    return this.outline.getByRole('list', { name: 'Emitters' }).locator('.entry').allTextContents();
  }

  async choose(button, item) {
    await this.button(button).click();
    await this.page.locator('.menu').getByText(item, { exact: true }).click();
    await this.page.locator('.menu').waitFor({ state: 'detached' });
  }

  async type(box, text) {
    await box.fill(text);
    await box.press('Enter');
  }

  showTab(name) {
    return this.page.getByRole('tab', { name }).click();
  }

  async replaceCode(label, text) {
    await this.page.getByRole('textbox', { name: label }).press('Control+a');
    await this.page.keyboard.insertText(text);
  }

  /** From the middle of an element, by so many pixels. */
  async drag(element, right, down) {
    await element.evaluate((node) => node.scrollIntoView({ block: 'nearest' }));
    await element.hover();
    const { x, y, width, height } = await element.boundingBox();
    await this.page.mouse.down();
    await this.page.mouse.move(x + width / 2 + right, y + height / 2 + down, { steps: 2 });
    await this.page.mouse.up();
  }

  /** Waits until the preview shows all that has been done. */
  async settle() {
    await this.canvas.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    await this.page.locator('canvas[aria-busy=false]').waitFor();
  }

  async goTo(seconds) {
    await this.settle();
    await this.type(this.page.getByLabel('Current time'), String(seconds));
    await this.settle();
  }

  async count(what = 'Particles') {
    await this.settle();
    const figures = await this.page.locator('.cost').getByLabel(what).allTextContents();
    return Number(figures.join('').replaceAll(',', ''));
  }

  /** The preview as a PNG, without what is laid over it. */
  async picture() {
    await this.settle();
    const box = await this.canvas.boundingBox();
    const clip = { ...box, x: Math.round(box.x), y: Math.round(box.y) };
    // The software compositor's filter would take a level off some pixels.
    const style = '.cost, .hint, .message { display: none } canvas { image-rendering: pixelated }';
    return this.page.screenshot({ clip, style });
  }

  /** The mean difference of two PNGs, in levels out of 255. */
  difference(...pictures) {
    return this.page.evaluate(
      async (files) => {
        const decode = async (file) => {
          const image = await createImageBitmap(
            new Blob([Uint8Array.from(atob(file), (c) => c.charCodeAt(0))]),
          );
          const context = new OffscreenCanvas(image.width, image.height).getContext('2d', {
            willReadFrequently: true,
          });
          context.drawImage(image, 0, 0);
          return context.getImageData(0, 0, image.width, image.height).data;
        };
        const [first, second] = await Promise.all(files.map(decode));
        const sum = first.reduce((total, level, i) => total + Math.abs(level - second[i]), 0);
        return sum / (0.75 * first.length);
      },
      pictures.map((picture) => picture.toString('base64')),
    );
  }

  /** Writes files into the test's folder, and returns their paths. */
  write(files) {
    return Object.entries(files).map(([name, contents]) => {
      const path = join(this.folder, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, contents);
      return path;
    });
  }

  async pick(open, paths) {
    const [chooser] = await Promise.all([this.page.waitForEvent('filechooser'), open()]);
    await chooser.setFiles(paths);
  }

  /** Drops files on the page, as from a file manager. */
  async drop(files) {
    const dataTransfer = await this.page.evaluateHandle(
      (entries) => {
        const transfer = new DataTransfer();
        entries.forEach(([name, file]) =>
          transfer.items.add(new File([Uint8Array.from(atob(file), (c) => c.charCodeAt(0))], name)),
        );
        return transfer;
      },
      Object.entries(files).map(([name, contents]) => [
        name,
        Buffer.from(contents).toString('base64'),
      ]),
    );
    await this.page.locator('.page').dispatchEvent('drop', { dataTransfer });
  }

  /** Drops an effect, and waits for it to open. */
  async open(name, effect, otherFiles = {}) {
    await this.drop({ [`${name}.json`]: JSON.stringify({ favilla: 1, ...effect }), ...otherFiles });
    await this.isShowing(name);
  }

  isShowing(name) {
    return this.page.waitForFunction((title) => document.title === title, `${name} – Favilla`);
  }

  /** Presses Ctrl+S, and returns what was downloaded, by path. */
  async save() {
    const [download] = await Promise.all([
      this.page.waitForEvent('download'),
      this.page.keyboard.press('Control+s'),
    ]);
    const name = download.suggestedFilename();
    const bytes = readFileSync(await download.path());
    return name.endsWith('.zip') ? unzipSync(bytes) : { [name]: bytes };
  }

  async savedEffect(name) {
    return JSON.parse(Buffer.from((await this.save())[`${name}.json`]));
  }

  /** Waits for a problem whose message matches. */
  complains(pattern) {
    return this.page.getByRole('alert').filter({ hasText: pattern }).waitFor();
  }

  /** Waits until a message has been shown, though it may have passed since. */
  hasSaid(text) {
    return this.page.waitForFunction((wanted) => window.said.includes(wanted), text);
  }

  /** Waits until the browser has stored the work, as it has by the time a user could leave. */
  isStored() {
    return this.page.waitForFunction(() =>
      dispatchEvent(new Event('beforeunload', { cancelable: true })),
    );
  }

  /** Of all that the editor keeps in the browser. */
  storedKeys() {
    return this.page.evaluate(async () => {
      const result = (request) =>
        new Promise((done) => (request.onsuccess = () => done(request.result)));
      const database = await result(indexedDB.open('favilla'));
      return result(database.transaction('editor').objectStore('editor').getAllKeys());
    });
  }

  async anotherTab() {
    return new Editor(await this.page.context().newPage(), this.folder);
  }
}

/** Runs in the page. */
function recordMessages() {
  window.said = '';
  const record = () => (window.said += document.querySelector('.message')?.textContent ?? '');
  new MutationObserver(record).observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
  });
}

/**
 * Each test has a browser profile and a folder of its own, and fails on any error in the page.
 * Pixels are what costs most, so by default a quarter of them are drawn.
 */
export function editorTest(name, work, deviceScaleFactor = 0.5) {
  test(name, async (t) => {
    // With reduced motion the preview waits to be played, which spares the software renderer.
    const context = await browser.newContext({
      viewport: { width: 1240, height: 560 },
      reducedMotion: 'reduce',
      deviceScaleFactor,
    });
    const faults = [];
    context.setDefaultTimeout(PATIENCE_MS);
    await context.addInitScript(recordMessages);
    context.on('weberror', (fault) => faults.push(fault.error().stack));
    context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    context.on(
      'request',
      (request) =>
        /^(blob|data):/.test(request.url()) ||
        request.url().startsWith(site) ||
        faults.push(request.url()),
    );
    try {
      await work(new Editor(await context.newPage(), scratchFolder(t)));
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}
