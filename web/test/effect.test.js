import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import * as favilla from 'favilla';
import { Effect, Palette, Pipeline, Shader, World } from 'favilla';
import { serve } from './browser.js';
import {
  assertNear,
  burst,
  effectOf,
  randomFrom,
  repository,
  runNative,
  scratchFolder,
} from './support.js';

const LIBRARY = readdirSync(join(repository, 'effects')).filter((name) => name.endsWith('.json'));

function hashesOfTwoSeconds(effect) {
  const world = new World();
  const hashes = [];
  world.play(effect);
  world.step(0); // As the command does.
  for (let frame = 0; frame < 120; frame++) {
    world.step(1 / 60);
    hashes.push(world.hash());
  }
  return hashes;
}

test('every library effect gives the native hash in every frame, also once saved', async () => {
  assert.ok(LIBRARY.length > 20);
  for (const name of LIBRARY) {
    const path = join(repository, 'effects', name);
    const lines = runNative('sim', path, '--time', '2', '--every', '--summary').trim().split('\n');
    const native = lines.map((line) => JSON.parse(line).hash);
    const effect = await Effect.load(path);
    assert.ok(new Set(native).size > 1, name);
    assert.deepEqual(hashesOfTwoSeconds(effect), native, name);
    const files = (palette) => readFileSync(palette);
    const saved = Effect.parse(JSON.stringify(effect), { path, files });
    assert.deepEqual(hashesOfTwoSeconds(saved), native, name);
  }
});

test('an error has its file, field and cause apart', () => {
  const data = { favilla: 1, emitters: [{ start: { lifetme: 1 } }] };
  assert.throws(() => Effect.from(data, { path: 'my: fire.json' }), {
    name: 'FavillaError',
    code: 'invalid',
    file: 'my: fire.json',
    path: 'emitters[0].start.lifetme',
    reason: 'unknown field; did you mean "lifetime"?',
    message: 'my: fire.json: emitters[0].start.lifetme: unknown field; did you mean "lifetime"?',
  });
});

test('text is held to the rules of the native reader', () => {
  const clean = '{"favilla": 1,\n"emitters": [{"name": "é \\" {"}]}';
  const marked = `\ufeff${clean.replace('\n', '\r\n')}`;
  for (const contents of [marked, Buffer.from(marked)]) {
    assert.deepEqual(Effect.parse(contents).toJSON(), Effect.parse(clean).toJSON());
  }
  const twice = '{"favilla": 1,\n "emitters": [], "emitters": [{}]}';
  assert.throws(() => Effect.parse(twice), {
    reason: 'duplicate key "emitters"',
    line: 2,
    column: 18,
  });
  assert.throws(() => Effect.parse('{"favilla": 1,\n}', { path: 'a.json' }), {
    message: /^a.json:2:1: /,
  });
  assert.throws(() => Effect.parse(Buffer.from(marked, 'utf16le')), /UTF-16/);
  assert.throws(() => Effect.parse(Buffer.from(clean, 'latin1')), /Latin-1/);
  assert.throws(() => Effect.parse(' '.repeat(17 << 20)), { code: 'limit' });
});

test('every mistake in JSON has its line and its cause', () => {
  const mistakes = {
    '[1,]': 'a:2:4: trailing comma; JSON allows none before a closing bracket',
    '[NaN, 1]': 'a:2:2: expected a value, not NaN',
    '{"a": 1 "b": 2}': 'a:2:9: expected a comma or }, not "b"',
    "{'a': 1}": "a:2:2: expected a key in double quotes, not 'a'",
    '// fire': 'a:2:1: JSON allows no comments',
    '["art\\smoke.png"]': /^a:2:6: .* in a path write \//,
    '{"a": [': 'a:2:8: the text ends where it needs a value',
    ['['.repeat(1e5)]: /nested too deep/,
  };
  for (const [text, message] of Object.entries(mistakes)) {
    assert.throws(() => favilla.parseJson(`\n${text}`, 'a'), { message });
  }
});

test('damaged text is refused just when JSON.parse refuses it', () => {
  const random = randomFrom(4);
  const clean = '{"one": [-0.5e+3, 10, true, null, {}], "two\\u00e9": {"three": "\\"\\n"}}';
  const signs = [...'{}[]:,"\\ \n\t\u00a0-+.0eu', ''];
  const outcome = (parse, text, Refusal) => {
    try {
      return parse(text);
    } catch (error) {
      assert.ok(error instanceof Refusal, text);
      return 'refused';
    }
  };
  for (let round = 0; round < 3000; round++) {
    const at = Math.floor(random() * clean.length);
    const sign = signs[Math.floor(random() * signs.length)];
    const text = clean.slice(0, at) + sign + clean.slice(at + Math.round(random()));
    const ours = outcome(favilla.parseJson, text, favilla.FavillaError);
    assert.deepEqual(ours, outcome(JSON.parse, text, SyntaxError), text);
  }
});

test('values that JSON cannot hold are refused', () => {
  const loop = {};
  loop.size = loop;
  assert.throws(() => effectOf(loop), { code: 'limit' });
  assert.throws(() => effectOf({ size: NaN }), { path: 'emitters[0].size' });
  assert.throws(() => effectOf({ size: () => 1 }), /not a function/);
  assert.throws(() => effectOf({ name: 'a\0b' }), /NUL/);
});

test('any damage to an effect gives an effect or a FavillaError', async () => {
  const random = randomFrom(1);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const original = (await Effect.load(join(repository, 'effects/hit.json'))).toJSON();
  const files = (path) => readFileSync(join(repository, 'effects', path));
  let refused = 0;
  for (let round = 0; round < 200; round++) {
    const data = structuredClone(original);
    let [holder, key] = [data, 'emitters'];
    while (holder[key] instanceof Object && random() < 0.9) {
      [holder, key] = [holder[key], pick(Object.keys(holder[key]))];
    }
    holder[key] = pick([null, -1, 0, 1e300, Infinity, '', '%s', [], [[]], {}, true]);
    try {
      Effect.from(data, { files }).dispose();
    } catch (error) {
      assert.ok(error instanceof favilla.FavillaError, error);
      refused++;
    }
  }
  assert.ok(refused > 50 && refused < 200);
});

test('an edit keeps live particles, and a failed one changes nothing', () => {
  const effect = effectOf({ ...burst(3), start: { lifetime: 9 } });
  const world = new World();
  world.play(effect);
  world.step(1);
  effect.set('emitters["a"].size', 4);
  assert.throws(() => effect.set('emitters[0].size', 'big'), { path: 'emitters[0].size' });
  world.step(0);
  assert.deepEqual(
    world.particles().map(({ age, size }) => [age, size[0]]),
    [
      [1, 4],
      [1, 4],
      [1, 4],
    ],
  );
  assert.equal(effect.get('emitters[0].duration'), 1);
  assert.equal('duration' in effect.toJSON().emitters[0], false);
  effect.assign(effectOf({ size: 2 }));
  world.step(0);
  assert.equal(world.particles()[2].size[0], 2);
});

test('paths are plain text on disk and over HTTP, and a missing file is named', async (t) => {
  const folder = scratchFolder(t);
  const palette = 'red 100% #1?.json';
  const effect = (path) => JSON.stringify({ favilla: 1, palettes: { main: path }, emitters: [{}] });
  mkdirSync(join(folder, 'my é%41'));
  writeFileSync(join(folder, palette), '{"favilla": 1, "palette": [[0, "#f00"]]}');
  writeFileSync(join(folder, 'my é%41/good.json'), effect(`..\\${palette}`));
  writeFileSync(join(folder, 'bad.json'), effect('gone.json'));
  const server = await serve(folder);
  t.after(server.close);

  const good = join(folder, 'my é%41/good.json');
  for (const source of [
    good,
    pathToFileURL(good),
    `${server.url}/my%20%C3%A9%2541/good.json?v=2`,
  ]) {
    assert.deepEqual((await Effect.load(source)).materials[0].paletteNames, ['main']);
  }
  await assert.rejects(Effect.load(`${server.url}/bad.json`), {
    code: 'file',
    path: 'palettes.main',
    reason: `${server.url}/gone.json: cannot read: the server answered 404 Not Found`,
  });
});

test('the schema has units, defaults, ranges and the fields of each type', () => {
  const field = (record, name) => record.fields.find((candidate) => candidate.name === name);
  const emitter = field(favilla.schema(), 'emitters').record;
  const lifetime = field(field(emitter, 'start').record, 'lifetime');
  assert.deepEqual(
    [lifetime.type, lifetime.initial, lifetime.max, lifetime.atBirth],
    ['number', 1, 1e7, true],
  );
  assert.match(lifetime.unit, /^s/);
  assert.deepEqual(field(emitter, 'aim').keywords, ['emitter', 'space']);
  assert.deepEqual(field(field(emitter, 'render').record, 'stretch').types, ['stretched']);
});

test('samples of curves, gradients and palettes are what particles get', () => {
  const curve = [
    [0, 1, 0, 4],
    [0.6, 2, -3, 0],
    [1, 0],
  ];
  const gradient = [
    [0, '#ff8800'],
    [1, '#0044ff'],
  ];
  const world = new World();
  world.play(effectOf({ ...burst(1), size: { curve }, color: { gradient, blend: 'oklab' } }));
  world.step(0.25);
  const [particle] = world.particles();
  assertNear(favilla.sampleCurve(curve, [0.25, 2]), [particle.size[0], 0]);
  assertNear(favilla.sampleGradient(gradient, [0.25], 'oklab'), [...particle.color, 1]);
  assertNear(
    Palette.from([
      [0, '#f00'],
      [1, '#00f'],
    ]).sample([0.25]),
    [0.75, 0, 0.25, 1],
  );
});

test('a shader reads its includes, and errors are at their own lines', async () => {
  const files = {
    'fx/a.glsl':
      '#include "../lib/b.glsl"\nvoid fragment(inout Fragment f) { f.alpha = data_fade() * k; }',
    'lib/b.glsl': 'uniform float k = 2.0;\nfloat marked;',
  };
  const shader = await Shader.load('fx/a.glsl', { read: async (path) => files[path] });
  const [material] = effectOf({ render: { shader: 'a.glsl' } }).materials;
  assert.deepEqual(
    shader.missingInputs(material).map(({ name }) => name),
    ['fade'],
  );

  const pipeline = new Pipeline(material, shader);
  const line =
    pipeline
      .source('fragment')
      .split('\n')
      .findIndex((text) => text.includes('marked')) + 1;
  const { file, ...error } = pipeline.explain('fragment', `ERROR: 0:${line}: wrong`);
  assert.deepEqual(
    [favilla.normalizePath(file), error.line, error.reason],
    ['lib/b.glsl', 2, 'wrong'],
  );
  assert.throws(() => Shader.parse('\n#include "gone.glsl"'), { file: 'shader.glsl', line: 2 });
});

test('what has been disposed of or replaced throws, and does not read freed memory', () => {
  const effect = effectOf({});
  const [material] = effect.materials;
  effect.set('emitters[0].size', 2);
  assert.throws(() => new Pipeline(material).key, /has changed/);
  effect.dispose();
  effect.dispose();
  assert.throws(() => new World().play(effect), /this Effect has been disposed/);
});
