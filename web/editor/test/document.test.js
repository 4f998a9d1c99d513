// The editor's edits against the library itself, over the whole schema and every library effect.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { resolvePath, sampleCurve, schema } from 'favilla';
import { runnerImport } from 'vite';
import { randomFrom } from '../../test/support.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const { module: editor } = await runnerImport(here('modules.js'), {
  ssr: { external: ['favilla'] },
  resolve: { external: ['favilla'] },
});

const folder = here('../../../effects/');
const files = new Map(
  readdirSync(folder, { recursive: true })
    .filter((path) => /^(?!scenes).*\/.*\./.test(path))
    .map((path) => [path, readFileSync(folder + path)]),
);
const library = readdirSync(folder)
  .filter((name) => name.endsWith('.json'))
  .map((name) => editor.projectFromText(name, readFileSync(folder + name), files));
const checked = (effect) => editor.projectFromEffect('test.json', effect, files).effect;

/** Each thing that the inspector can add, switch on or retype in a record, as a new value of it. */
function* variantsOf(record, start) {
  const decider = editor.typeField(record);
  for (const type of decider?.keywords ?? [undefined]) {
    const value = editor.completeRecord(
      record,
      decider ? { ...start, [decider.name]: type } : start,
    );
    yield value;
    for (const field of editor.fieldsInUse(record, value)) {
      for (const inner of innerVariantsOf(field, value[field.name]))
        yield { ...value, [field.name]: inner };
    }
  }
}

function* innerVariantsOf(field, given) {
  if (given !== undefined) return;
  if (field.record) {
    const start = field.record.name === 'sub_emitter' ? { emitter: 'child' } : {};
    for (const value of variantsOf(field.record, start))
      yield { list: [value], map: { a: value } }[field.type] ?? value;
  } else if (field.isOptional) {
    yield editor.firstValue(field);
  } else if (['palettes', 'parameters', 'channels', 'textures', 'uniforms'].includes(field.type)) {
    yield { a: editor.newItem(field) };
  }
}

test('whatever the inspector can add or switch on, the library takes', () => {
  const refusals = new Set();
  let count = 0;
  for (const field of schema().fields) {
    for (const value of innerVariantsOf(field)) {
      const effect = { favilla: 1, emitters: [], [field.name]: value };
      try {
        checked({ ...effect, emitters: [...effect.emitters, { name: 'child' }] });
        count++;
      } catch (error) {
        refusals.add(error.message);
      }
    }
  }
  assert.deepEqual([...refusals], []);
  assert.ok(count > 200);
});

test('any number of the library goes through the four modes', () => {
  for (const { effect } of library) {
    for (const mode of ['constant', 'range', 'keyed', 'keyedRange']) {
      const changed = editor.mapFields(effect, (field, value) => {
        if (field.type !== 'number') return value;
        return editor.putTogether(
          editor.inMode(editor.takeApart(value), mode, editor.numberConversions),
        );
      });
      editor.mapFields(checked(changed), (field, value) => {
        if (field.type === 'number') assert.equal(editor.modeOf(editor.takeApart(value)), mode);
      });
    }
  }
});

test('values and text are put together again as they were', () => {
  for (const { effect } of library) {
    const rebuilt = editor.mapFields(effect, (field, value) =>
      ['number', 'color'].includes(field.type)
        ? editor.putTogether(editor.takeApart(value))
        : value,
    );
    assert.deepEqual(checked(rebuilt), effect);
    assert.deepEqual(JSON.parse(editor.layOut(effect)), effect);
  }
});

test('a new name reaches all that refer to a palette, a parameter or a kind of decal', () => {
  const rename = (effect, set, from, to) => {
    const renamed = { ...effect, [set]: editor.withKeyRenamed(effect[set], from, to) };
    return checked(editor.withReferencesRenamed(renamed, set, from, to));
  };
  for (const { effect } of library) {
    for (const set of ['palettes', 'parameters', 'decals']) {
      for (const name of editor.namesIn(effect, set)) {
        assert.deepEqual(
          rename(rename(effect, set, name, 'a "b".c'), set, 'a "b".c', name),
          effect,
        );
      }
    }
  }
});

test('an emitter or a kind of decal is pasted into another effect with all that it needs', () => {
  const random = randomFrom(3);
  const pick = (list) => list[Math.floor(random() * list.length)];
  // Each of its files has the name of one in the library, and other contents.
  const clashing = new Map(
    [...files].map(([path, bytes]) => [`fx/${path}`, Buffer.from(`${bytes} `)]),
  );
  const contentsFor = ({ path, effect, files }, place) =>
    editor
      .neededFiles({ path, files, effect: { emitters: [editor.valueAt(effect, place)] } })
      .map((needed) => files.get(needed));
  for (const source of library) {
    const place = pick([
      ...source.effect.emitters.map((_, index) => ['emitters', index]),
      ...editor.namesIn(source.effect, 'decals').map((name) => ['decals', name]),
    ]);
    const target = editor.projectFromEffect(
      'fx/a.json',
      pick([source, pick(library)]).effect,
      clashing,
    );
    const pasted = editor.transplant(source, place, target);
    const result = editor.projectFromEffect(target.path, pasted.effect, pasted.files);

    assert.deepEqual(editor.missingFiles(result), []);
    assert.deepEqual(contentsFor(result, pasted.place), contentsFor(source, place));
    clashing.forEach((bytes, path) => assert.equal(result.files.get(path), bytes));
    const { length } = target.effect.emitters;
    assert.deepEqual(result.effect.emitters.slice(0, length), target.effect.emitters);
    const before = editor.valueAt(source.effect, place);
    const after = editor.valueAt(result.effect, pasted.place);
    assert.deepEqual([after.start, after.size], [before.start, before.size]);
    // Children are its own copies, and not the target's emitters of the same names.
    const old = editor.namesIn(target.effect, 'emitters');
    assert.ok((after.sub_emitters ?? []).every(({ emitter }) => !old.includes(emitter)));
  }
});

test('a curve is drawn where the library evaluates it', () => {
  const random = randomFrom(1);
  for (let round = 0; round < 200; round++) {
    const slopes = () => (random() < 0.5 ? [] : [8 * random() - 4, 8 * random() - 4]);
    const curve = [0, 1, 2].map((i) => [(i + 0.9 * random()) / 3, 4 * random() - 2, ...slopes()]);
    const path = editor.curvePath(curve, { times: { min: 0, max: 1 } }, (point) => point);
    const pieces = path
      .split('C')
      .slice(1)
      .map((piece) => piece.split(/[ L]/).map(Number));
    assert.equal(pieces.length, 2);
    for (const [i, piece] of pieces.entries()) {
      const u = random();
      const bezier = (axis) =>
        (1 - u) ** 3 * curve[i][axis] +
        3 * u * (1 - u) ** 2 * piece[axis] +
        3 * u * u * (1 - u) * piece[2 + axis] +
        u ** 3 * piece[4 + axis];
      assert.ok(Math.abs(sampleCurve(curve, [bezier(0)])[0] - bezier(1)) < 1e-4);
    }
  }
});

test('a relative path leads back to its file', () => {
  const random = randomFrom(2);
  const names = ['a', 'ab', 'b c'];
  const somePath = () =>
    Array.from({ length: 1 + 4 * random() }, () => names[Math.floor(3 * random())]).join('/');
  for (let round = 0; round < 500; round++) {
    const [from, to] = [`${somePath()}.json`, `${random() < 0.2 ? '../' : ''}${somePath()}.png`];
    assert.equal(resolvePath(from, editor.relativePath(from, to)), to);
  }
});

test('numbers are read as people type them', () => {
  const typed = {
    ' 2 ': 2,
    '0,5': 0.5,
    '0,125': 0.125,
    '.5': 0.5,
    '5.': 5,
    '\u22123': -3,
    '+1e3': 1000,
  };
  Object.entries(typed).forEach(([text, number]) => assert.equal(editor.parseNumber(text), number));
  assert.throws(() => editor.parseNumber('1,000'), /could be 1000 or 1\.000/);
  for (const text of ['', 'abc', '1 2', '1.2.3', '0x10', 'Infinity']) {
    assert.throws(() => editor.parseNumber(text), /is not a number/);
  }
});
