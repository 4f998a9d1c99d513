// Files into the editor and out of it, and work that must not be lost.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { runNative } from '../../test/support.js';
import { editorTest, fromTop } from './editor.js';

const texture = readFileSync(fromTop('effects/textures/pixel_puffs.png'));
const palette = '{ "favilla": 1, "palette": [[0, "#f00"], [1, "#00f"]] }';
const plain = { emitters: [{ name: 'kept' }] };
const sizeBox = (editor) => editor.field('emitters[0].start.size').getByRole('textbox');

editorTest('an effect goes in and out with its texture, palette and shaders', async (editor) => {
  const { page } = editor;
  const render = { texture: '..\\art\\fum\u00e9e 1.png', shader: 'glsl/main.glsl' };
  const effect = { favilla: 1, palettes: { main: 'lava.json' }, emitters: [{ render }] };
  const files = {
    'fx/puff.json': JSON.stringify(effect),
    'fx/lava.json': palette,
    'fx/glsl/main.glsl':
      '#include "part.glsl"\r\nvoid fragment(inout Fragment f) { f.alpha = part(); }\r\n',
    'fx/glsl/part.glsl': 'float part() { return 0.5; }',
    'art/fum\u00e9e 1.png': texture,
  };
  const inMacArchive = Object.entries({
    ...files,
    '__MACOSX/fx/._puff.json': '\0\x05',
    'fx/unused.png': '',
  }).map(([path, contents]) => [path.normalize('NFD'), Buffer.from(contents)]);
  await editor.visit();
  await editor.pick(
    () => editor.button('Open…').click(),
    editor.write({ 'puff.zip': zipSync(Object.fromEntries(inMacArchive)) }),
  );
  await editor.isShowing('puff');
  const saved = await editor.save();
  assert.deepEqual(Object.keys(saved).sort(), Object.keys(files).sort());
  Object.keys(files).forEach((path) =>
    assert.deepEqual(Buffer.from(saved[path]), Buffer.from(files[path])),
  );

  // Files that are picked one by one have no folders, and this one comes with none of its own.
  await editor.drop({
    'alone.json': `\ufeff${JSON.stringify(effect, null, '\t').replaceAll('\n', '\r\n')}`,
  });
  await page.getByRole('dialog').getByText('lava.json').waitFor();
  await editor.pick(
    () => editor.button('Choose files…').click(),
    editor.write({ 'lava.json': palette }),
  );
  await editor.complains(/Cannot find .*main\.glsl/);
  await editor.drop({
    'fum\u00e9e 1.png': texture,
    'main.glsl': files['fx/glsl/main.glsl'],
    'part.glsl': files['fx/glsl/part.glsl'],
  });
  await page.getByRole('row', { name: /glsl\/part\.glsl 28 B/ }).waitFor();
  editor.write(await editor.save());
  runNative('check', join(editor.folder, 'effects/alone.json'));
});

editorTest(
  'a bad file shows its error and leaves the work alone; names stay text',
  async (editor) => {
    const { page } = editor;
    const markup = '<img src=x onerror=alert(1)>';
    await editor.visit();
    await editor.open('work', {
      palettes: { [markup]: [[0, '#fff']], ['__proto__']: [[0, '#000']] },
      emitters: [{ name: markup, color: { palette: markup }, data: { constructor: 1 } }],
    });
    await editor.type(sizeBox(editor), '7');
    const bad = [
      ['comma.json', '{ "favilla": 1,\n"emitters": [], }', /comma\.json:2:/],
      [
        'typo.json',
        `{ "favilla": 1, "emitters": [{ "${markup}": 1 }] }`,
        /<img src=x.*unknown field/,
      ],
      ['wide.json', Buffer.from('\ufeff{}', 'utf16le'), /UTF-16/],
      ['scene.json', '{ "favilla": 1, "instances": [] }', /scene\.json/],
      ['short.zip', zipSync({ 'a.json': Buffer.from('{}') }).subarray(0, 40), /short\.zip/],
      ['cut.png', texture.subarray(0, 30), /cut\.png: is not a picture/],
      ['alpha.json', palette.replace('#f00', '#f008'), /a palette has no alpha/],
      ['notes.txt', 'hello', /notes\.txt: is not an effect/],
    ];
    for (const [name, contents, message] of bad) {
      await editor.drop({ [name]: contents });
      await editor.complains(message);
    }
    assert.deepEqual(await editor.emitterNames(), [markup]);
    assert.equal(await page.locator('img[src=x]').count(), 0);
    const saved = await editor.savedEffect('work');
    assert.deepEqual(Object.keys(saved.palettes), [markup, '__proto__']);
    assert.deepEqual(
      [saved.emitters[0].start, saved.emitters[0].data],
      [{ size: 7 }, { constructor: 1 }],
    );
  },
);

editorTest('work outlives a reload, opening another effect, and a second tab', async (editor) => {
  const { page } = editor;
  await editor.visit();
  await editor.open('first', plain);
  await editor.drop({ 'puffs.png': texture });
  await editor.hasSaid('The texture of kept is now puffs.png.');
  await editor.type(sizeBox(editor), '2');
  await editor.showTab('JSON');
  await editor.replaceCode('JSON', '{ "half typed');
  await editor.isStored();
  await page.reload();
  await page.getByRole('textbox', { name: 'JSON' }).getByText('half typed').waitFor();
  await editor.button('Undo').click();
  assert.equal(await sizeBox(editor).inputValue(), '2');
  assert.deepEqual(Buffer.from((await editor.save())['textures/puffs.png']), texture);
  await editor.isStored();
  assert.equal((await editor.storedKeys()).filter((key) => key.startsWith('file ')).length, 1);

  const other = await editor.anotherTab();
  await other.visit(new URL(page.url()).hash);
  await other.type(sizeBox(other), '3');
  await other.isStored();
  await other.page.close();
  await editor.type(sizeBox(editor), '4');
  await editor.isStored();
  await editor.button('Favilla').click();
  const drafts = page.getByRole('region', { name: 'Your work' }).getByRole('link');
  for (const [index, size] of ['4', '3'].entries()) {
    await drafts.nth(index).click();
    assert.equal(await sizeBox(editor).inputValue(), size);
    await page.goBack();
  }

  // Each copy has its own files, which go with it.
  await editor.button('Discard first').first().click();
  await editor.button('Discard').click();
  await drafts.nth(1).waitFor({ state: 'detached' });
  assert.equal((await editor.storedKeys()).length, 3);
  await drafts.click();
  await editor.isShowing('first');
  assert.deepEqual(Buffer.from((await editor.save())['textures/puffs.png']), texture);
});

editorTest(
  'saving to a folder writes what changed, and asks before losing anything',
  async (editor) => {
    const { page } = editor;
    // The browser's private file system stands in for the folder that a user would pick.
    await page.addInitScript(
      () => (window.showDirectoryPicker = () => navigator.storage.getDirectory()),
    );
    const onDisk = (name, text) =>
      page.evaluate(
        async ([name, text]) => {
          const file = await (
            await navigator.storage.getDirectory()
          ).getFileHandle(name, { create: true });
          if (text) await new Blob([text]).stream().pipeTo(await file.createWritable());
          return (await file.getFile()).text();
        },
        [name, text],
      );
    const effect = JSON.stringify({ favilla: 1, palettes: { main: 'shared.json' }, ...plain });
    await editor.visit();
    await onDisk('fire.json', effect);
    await onDisk('shared.json', palette);
    await editor.button('Open a folder…').click();

    await editor.isShowing('fire');
    const theirs = await onDisk('shared.json', palette.replace('#f00', '#0f0'));
    await editor.type(sizeBox(editor), '2');
    await editor.button('Save').click();
    await editor.hasSaid('Saved fire.json');
    assert.equal(JSON.parse(await onDisk('fire.json')).emitters[0].start.size, 2);
    assert.equal(await onDisk('shared.json'), theirs);

    await onDisk('fire.json', effect);
    await editor.type(sizeBox(editor), '3');
    await editor.button('Save').click();
    await editor.button('Cancel').click();
    assert.equal(await onDisk('fire.json'), effect);
    await editor.button('Save').click();
    await editor.button('Replace').click();
    await page.getByText('Edited').waitFor({ state: 'detached' });
    assert.equal(JSON.parse(await onDisk('fire.json')).emitters[0].start.size, 3);
  },
);
