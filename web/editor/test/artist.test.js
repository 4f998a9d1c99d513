// An artist's work in the editor, from the gallery to a file that the native command takes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { schema } from 'favilla';
import { runNative } from '../../test/support.js';
import { editorTest, fromTop } from './editor.js';

const SHADER = `void fragment(inout Fragment f) {
    f.alpha *= step(data_dissolve(), fv_noise(f.uv * 6.0));
}
`;

const dots = (name, count) => ({
  name,
  spawn: { bursts: [{ count }] },
  shape: { type: 'sphere' },
  start: { size: 0.2, lifetime: 0.9, speed: 1 },
});
const threeEmitters = { emitters: [dots('one', 1), dots('ten', 10), dots('hundred', 100)] };

/** Draws an effect natively, through the preview's camera and at its size. */
async function renderNatively(editor, effect, seconds) {
  const view = await editor.page.evaluate(() => JSON.parse(sessionStorage['favilla-view']).state);
  const size = await editor.canvas.evaluate(({ width, height }) => `${width}x${height}`);
  const scene = { favilla: 1, camera: view.staging.camera, instances: [{ effect }] };
  const [path] = editor.write({ 'scene.json': JSON.stringify(scene) });
  const picture = join(editor.folder, 'native.png');
  runNative('render', path, '-o', picture, '--time', String(seconds), '--size', size);
  return readFileSync(picture);
}

async function doArtistsWork(editor) {
  const { page } = editor;
  await editor.visit();
  await page.getByRole('link', { name: 'Hit', exact: true }).click();
  await editor.button('Add emitter').click();
  await editor.type(editor.field('emitters[5].start.size').getByRole('textbox'), '1,5');

  await editor.button('Alpha curve').click();
  await editor.drag(editor.button('Key 2'), 60, 26);
  await editor.button('water').click();

  await editor.choose('Add channel', 'Number');
  await editor.type(page.getByLabel('Name of channel'), 'dissolve');
  await editor.showTab('Shader');
  await editor.button('Add a shader').click();
  await editor.replaceCode('GLSL', SHADER);

  await editor.button('arcane').click();
  await page.keyboard.press('Control+z');

  const files = await editor.save();
  assert.deepEqual(Object.keys(files).sort(), [
    'hit.json',
    'palettes/water.json',
    'shaders/hit_emitter.glsl',
  ]);
  assert.equal(Buffer.from(files['shaders/hit_emitter.glsl']).toString(), SHADER);
  const original = JSON.parse(readFileSync(fromTop('effects/hit.json')));
  const saved = JSON.parse(Buffer.from(files['hit.json']));
  const added = saved.emitters[5];
  assert.deepEqual(saved.palettes, { main: 'palettes/water.json' });
  for (const [index, { alpha, emission }] of original.emitters.entries()) {
    assert.deepEqual(
      [saved.emitters[index].alpha, saved.emitters[index].emission],
      [alpha, emission],
    );
  }
  assert.equal(added.start.size, 1.5);
  assert.deepEqual(added.data, {
    dissolve: {
      curve: [
        [0, 0],
        [1, 1],
      ],
    },
  });
  // The graph is 130 pixels high, and a little under 300 wide.
  const [time, value] = added.alpha.curve[1];
  assert.ok(time > 0.28 && time < 0.35, `the key's time is ${time}`);
  assert.equal(value, 0.8);

  editor.write(files);
  const path = join(editor.folder, 'hit.json');
  runNative('check', path);
  await editor.goTo(0.75);
  assert.equal(
    await editor.count(),
    JSON.parse(runNative('sim', path, '--time', '0.75', '--summary')).alive,
  );

  const preview = await editor.picture();
  const fromSaved = await editor.difference(preview, await renderNatively(editor, path, 0.75));
  assert.ok(fromSaved < 0.15, `the pictures differ by ${fromSaved}`);
  // The comparison would notice if even the shader alone were lost.
  editor.write({ 'shaders/hit_emitter.glsl': 'void fragment(inout Fragment f) {}' });
  const fromPlain = await editor.difference(preview, await renderNatively(editor, path, 0.75));
  assert.ok(fromPlain > 0.3, `without the shader they differ by only ${fromPlain}`);

  // An effect from a 2D engine blends sRGB values, here as there, from its very first frame.
  const render = { blend: 'additive', texture: 'builtin:soft' };
  const glows = { ...dots('glows', 30), prewarm: 0.5, start: { color: '#a63' }, render };
  await editor.open('flat', { blend_space: 'srgb', emitters: [glows] });
  const [flat] = editor.write(await editor.save());
  const flatPreview = await editor.picture();
  const fromFlat = await editor.difference(flatPreview, await renderNatively(editor, flat, 0));
  assert.equal(await editor.count(), 30);
  assert.ok(fromFlat < 0.15, `the pictures of the 2D effect differ by ${fromFlat}`);
}

editorTest('what an artist saves passes the check, and renders alike natively', doArtistsWork, 1);

editorTest(
  'emitters are muted, soloed, duplicated, reordered, renamed, deleted and pasted',
  async (editor) => {
    const { page, outline } = editor;
    await editor.visit();
    const parent = { ...dots('one', 1), sub_emitters: [{ on: 'death', emitter: 'ten' }] };
    await editor.open('dots', { emitters: threeEmitters.emitters.with(0, parent) });
    await editor.goTo(0.5);
    const all = await editor.picture();
    await editor.button('Mute hundred').click();
    const muted = await editor.picture();
    await editor.button('Mute hundred').click();
    await editor.button('Solo one').click();
    await editor.button('Solo ten').click();
    assert.ok((await editor.difference(all, muted)) > 1);
    assert.equal(await editor.difference(muted, await editor.picture()), 0);
    assert.equal((await editor.savedEffect('dots')).emitters[2].render, undefined);

    await editor.button('ten', outline).click();
    await page.keyboard.press('Control+d');
    assert.deepEqual(await editor.emitterNames(), ['one', 'ten', 'ten_2', 'hundred']);
    await editor.drag(editor.button('hundred', outline), 0, -78);
    assert.deepEqual(await editor.emitterNames(), ['hundred', 'one', 'ten', 'ten_2']);
    await editor.button('hundred', outline).press('Alt+ArrowDown');
    assert.deepEqual(await editor.emitterNames(), ['one', 'hundred', 'ten', 'ten_2']);

    await editor.button('ten', outline).dblclick();
    await editor.type(page.getByLabel('New name'), 'child');
    assert.equal((await editor.savedEffect('dots')).emitters[0].sub_emitters[0].emitter, 'child');
    await editor.button('child', outline).press('Delete');
    assert.equal((await editor.savedEffect('dots')).emitters[0].sub_emitters, undefined);
    await page.keyboard.press('Control+z');
    await page.keyboard.press('Control+z');
    await page.keyboard.press('Control+Shift+z');
    assert.deepEqual(await editor.emitterNames(), ['one', 'hundred', 'child', 'ten_2']);

    await editor.button('one', outline).click();
    await page.keyboard.press('Control+c');
    await editor.hasSaid('Copied one');
    await editor.open('other', { emitters: [{ name: 'child' }] });
    await page.keyboard.press('Control+v');
    await editor.button('child_2', outline).waitFor();
    assert.deepEqual(await editor.emitterNames(), ['child', 'one', 'child_2']);
  },
);

editorTest('the inspector has every field of the schema, with its help', async (editor) => {
  const { page } = editor;
  const fieldsOf = (record, place) =>
    record.fields.flatMap((field) => {
      const path = `${place}.${field.name}`;
      if (field.types && !field.types.includes(record.fields[0].keywords[0])) return [];
      if (field.type === 'record') return fieldsOf(field.record, path);
      const isCollection =
        field.type === 'list' || field.type === 'map' || field.type.endsWith('s');
      return isCollection ? [] : [path];
    });
  const emitter = schema().fields.find(({ name }) => name === 'emitters').record;
  const optional = emitter.fields.filter(({ type, isOptional }) => type === 'record' && isOptional);
  await editor.visit();
  await editor.open('all', {
    emitters: [Object.fromEntries(optional.map(({ name }) => [name, {}]))],
  });
  const folded = page.locator('.fold[aria-expanded=false]');
  while ((await folded.count()) > 0)
    await folded.evaluateAll((all) => all.forEach((one) => one.click()));
  const shown = await page
    .locator('[data-path]')
    .evaluateAll((all) => all.map((one) => one.dataset.path));
  assert.deepEqual(shown.sort(), fieldsOf(emitter, 'emitters[0]').sort());

  await page.getByRole('textbox', { name: 'Duration' }).focus();
  const { help, unit } = emitter.fields.find(({ name }) => name === 'duration');
  await page.getByLabel('Help').getByText(help).waitFor();
  assert.equal(await editor.field('emitters[0].duration').locator('.unit').textContent(), unit);
});

editorTest(
  'values change mode, and their keys are edited by pointer and keyboard',
  async (editor) => {
    const { page } = editor;
    await editor.visit();
    await editor.open('values', { emitters: [{ size: 2 }] });
    const saved = async () => (await editor.savedEffect('values')).emitters[0];

    await page.getByLabel('Find a field').fill('emission');
    const emission = page.getByRole('textbox', { name: 'Emission' });
    await editor.drag(emission, 50, 0);
    assert.equal(await emission.inputValue(), '1.5');
    await editor.button('Undo').click();
    assert.equal(await emission.inputValue(), '1');
    await editor.type(emission, '-3');
    await editor.complains(/emitters\[0\]\.emission/);
    assert.equal(await emission.inputValue(), '1');

    await editor.choose('Mode of Emission', 'Random between two constants');
    await editor.type(page.getByLabel('Emission max'), '4');
    await editor.choose('Mode of Emission', 'Random between two curves');
    await editor.button('Max key 2').press('Shift+ArrowDown');
    await editor.button('Min key 2').focus();
    await editor.button('Remove key').click();
    assert.deepEqual((await saved()).emission, {
      min: { curve: [[0, 1]] },
      max: {
        curve: [
          [0, 4],
          [1, 3.6],
        ],
      },
    });

    await page.getByLabel('Find a field').fill('colour');
    const color = editor.field('emitters[0].color');
    await editor.button('Mode of Colour', color).click();
    await page.getByRole('menuitemradio', { name: 'Gradient', exact: true }).click();
    await color.getByTitle('Click to add a key').click();
    await editor.button('Key colour').click();
    await editor.type(page.getByLabel('Hex'), 'F80');
    await page.keyboard.press('Escape');
    await page.getByLabel('Blend in').selectOption('oklab');
    assert.deepEqual((await saved()).color, {
      gradient: [
        [0, '#ffffff'],
        [0.5, '#ff8800'],
        [1, '#ffffff'],
      ],
      blend: 'oklab',
    });
  },
);

editorTest(
  'the JSON and GLSL panes stay in step, and show mistakes at their lines',
  async (editor) => {
    const { page } = editor;
    const lineOfMark = () => page.locator('.cm-line:has(.cm-lintRange-error)').textContent();
    const problem = (text) =>
      page.getByRole('list', { name: 'Problems' }).getByText(text).waitFor();
    await editor.visit();
    await editor.open('code', { emitters: [{ name: 'a', start: { size: 2 } }] });
    await editor.showTab('JSON');
    const size = editor.field('emitters[0].start.size').getByRole('textbox');
    await editor.type(size, '3');
    await page.getByRole('textbox', { name: 'JSON' }).getByText('"start": { "size": 3 }').waitFor();

    const text = (field) =>
      `{ "favilla": 1, "emitters": [{\n"spawn": { "rate": 9 },\n"start": { ${field}: 4 },\n"render": { "shader": "a.glsl" } }] }`;
    await editor.replaceCode('JSON', text('"sise"'));
    await problem('did you mean "size"?');
    assert.equal(await lineOfMark(), '"start": { "sise": 4 },');
    assert.equal(await size.inputValue(), '3');
    await page.keyboard.press('Control+s');
    await editor.complains(/Not saved/);
    await editor.replaceCode('JSON', text('"size"'));
    assert.equal(await size.inputValue(), '4');

    await editor.showTab('Shader');
    await editor.replaceCode(
      'GLSL',
      'void fragment(inout Fragment f) {\nf.alpha = 0.5;\nf.color = nonsense;\n}',
    );
    await problem('a.glsl:3');
    assert.equal(await lineOfMark(), 'f.color = nonsense;');
    await editor.replaceCode('GLSL', 'void fragment(inout Fragment f) { f.alpha = data_typo(); }');
    await problem('There is no channel "typo"');
    assert.equal(await page.locator('.cm-lintRange-error').count(), 0);
  },
);

editorTest(
  'the timeline plays and scrubs both ways, and outlives a lost context',
  async (editor) => {
    const { page } = editor;
    await editor.visit();
    await editor.open('steady', {
      emitters: [
        {
          ...dots('a', 0),
          space: { node: 'level' },
          spawn: { rate: 60 },
          start: { size: 0.2, lifetime: 9 },
        },
      ],
    });
    await editor.settle();
    await page.getByLabel('Path').selectOption('circle');
    await editor.goTo(1.25);
    assert.equal(await editor.count(), 75);
    const early = await editor.picture();

    const playhead = page.getByRole('slider', { name: 'Playhead' });
    await editor.drag(playhead, 40, 0);
    const frame = Number(await playhead.getAttribute('aria-valuenow'));
    assert.ok(frame > 120);
    assert.equal(await editor.count(), frame);
    await page.keyboard.press('Space');
    await page.waitForFunction(
      (from) => document.querySelector('.ruler').ariaValueNow !== String(from),
      frame,
    );
    await page.keyboard.press('Space');
    await editor.goTo(1.25);
    assert.equal(await editor.difference(early, await editor.picture()), 0);

    const loser = await editor.canvas.evaluateHandle((canvas) =>
      canvas.getContext('webgl2').getExtension('WEBGL_lose_context'),
    );
    await loser.evaluate((extension) => extension.loseContext());
    await page.getByText('Your work is safe').waitFor();
    await loser.evaluate((extension) => extension.restoreContext());
    await page.getByText('Your work is safe').waitFor({ state: 'detached' });
    assert.equal(await editor.difference(early, await editor.picture()), 0);
  },
);

editorTest('the effect is dragged, and a dropped glTF takes decals', async (editor) => {
  const { page } = editor;
  const staging = () =>
    page.evaluate(() => JSON.parse(sessionStorage['favilla-view']).state.staging);
  await editor.visit();
  await editor.open('marks', { emitters: [], decals: { mark: { size: 0.5, color: '#f00' } } });
  await editor.settle();
  await page.keyboard.press('w');
  await editor.settle();
  await editor.drag(editor.canvas, 40, -20);
  const [x, y] = (await staging()).position;
  assert.ok(x > 0.2 && y > 0.1, `it is at ${x}, ${y}`);

  await editor.drop({ 'broken.glb': 'glTF but not really' });
  await editor.complains(/broken\.glb: cannot read the model/);
  await editor.drop({ 'hero.gltf': readFileSync(fromTop('effects/scenes/models/mannequin.gltf')) });
  await page.getByLabel('What to fire').waitFor();
  const bare = await editor.picture();
  await editor.canvas.click();
  assert.equal(await editor.count('Decals'), 1);
  assert.ok((await editor.difference(bare, await editor.picture())) > 0.1);
  await editor.button('Wipe the shots').click();
  assert.equal(await editor.count('Decals'), 0);
});
