import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DrawList, lookAt, Palette, quatFromEuler, spriteOffsets, World } from 'favilla';
import { assertNear, burst, effectOf } from './support.js';

const FOUNTAIN = { spawn: { rate: 100 }, start: { speed: { min: 1, max: 2 }, spread: 30 } };

function run(world, frames) {
  return Array.from({ length: frames }, () => world.step(1 / 60)).flat();
}

test('nodes place instances, and carry their particles', () => {
  const world = new World();
  const train = world.createNode({ name: 'train', rotation: quatFromEuler([0, 0, 90]), scale: 2 });
  const steam = world.play(effectOf({ ...burst(1), space: 'world' }), {
    parent: train,
    position: [1, 0, 0],
  });
  world.step(0.1);
  assertNear(world.particles()[0].position, [0, 2, 0]);
  train.setMatrix([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1]);
  assertNear(world.particles()[0].position, [6, 0, 0]);
  steam.setSpace('root');
  train.teleport({ position: { x: 0, y: 9, z: 0 } });
  assertNear(world.particles()[0].position, [6, 0, 0]);
  assert.equal(world.findNode('train'), train);
  assert.equal(steam.node.parent, train);
  assert.throws(() => world.createNode({ name: 'train' }), /train/);
  assert.throws(() => new World().play(effectOf({}), { parent: train }), /another world/);
});

test('events give back the same objects, and an instance that has gone is harmless', () => {
  const world = new World();
  const collision = { planes: [{ point: [0, 0, 0], normal: [0, 1, 0] }] };
  const start = { direction: [0, -1, 0], speed: 2 };
  const effect = effectOf({ ...burst(1), start, collision, events: { collision: true } });
  const instance = world.play(effect, { userData: 'mine' });
  instance.emitAt('a', { positions: [[3, 1, 0]] });
  const heard = [];
  world.on('collision', (event) => heard.push(event));
  const finished = run(world, 70).at(-1);
  assertNear(heard.at(-1).position, [3, 0, 0]);
  assertNear(heard.at(-1).time, 0.5);
  assert.equal(finished.type, 'finished');
  assert.equal(finished.instance, instance);
  assert.equal(instance.userData, 'mine');
  world.play(effect);
  assert.deepEqual([instance.isValid, instance.stop(), instance.state], [false, false, undefined]);
  assert.throws(() => world.on('colision', () => 0), /must be one of finished/);
});

test('wrong numbers are refused, not wrapped', () => {
  const world = new World();
  const instance = world.play(effectOf({}));
  assert.throws(() => instance.emit(2 ** 32 + 1), /count must be a whole number/);
  assert.throws(() => instance.emit(1.5), /whole number/);
  assert.throws(() => instance.emit(1, 'b'), { code: 'not_found' });
  assert.throws(() => instance.setTransform({ position: [1, 2] }), { name: 'FavillaError' });
  assert.throws(() => instance.emitAt('a', { count: 2, sizes: [1] }), /sizes must have 2 items/);
  assert.throws(() => world.step(NaN), { name: 'FavillaError' });
  assert.throws(() => world.lights(-1), { code: 'invalid' });
  assert.equal(world.stats.born, 0);
});

test('parameters, palettes and custom data reach the particles', () => {
  const data = { heat: { value: 1, per_particle: true }, tint: '#fff' };
  const effect = effectOf(
    { size: { value: 1, times: 'power' }, color: { palette: 'main' }, data },
    { parameters: { power: 1 }, palettes: { main: [[0, '#f00']] } },
  );
  const world = new World();
  const instance = world.play(effect);
  instance.setParameter('power', 3);
  instance.setPalette('main', Palette.from([[0, '#00f']]));
  instance.setData('tint', '#00ff00');
  const ids = instance.emitAt('a', { data: { heat: [5, 6] }, count: 2 });
  instance.writeData('a', 'heat', [ids[1]], [7]);
  const [first, second] = world.particles();
  assert.deepEqual([first.size[0], first.color, instance.getParameter('power')], [3, [0, 0, 1], 3]);
  assert.deepEqual([first.data, second.data.heat], [{ heat: 5, tint: [0, 1, 0, 1] }, 7]);
  assert.throws(() => instance.emitAt('a', { data: { haet: [1] } }), /haet/);
  assert.equal(world.stats.alive, 2);
});

test('draw data stays right when the memory grows', () => {
  const world = new World();
  const instance = world.play(effectOf(burst(2)), { position: [1, 2, 3] });
  world.step(0.1);
  const list = new DrawList({ streams: ['id'] }).fill(world);
  const [batch] = list.batches;
  const before = batch.stream('sprite');

  const other = new World();
  other.play(effectOf({})).emit(2_000_000);
  other.dispose();
  assert.equal(before.length, 0, 'the memory should have grown');

  const { buffer, byteOffset } = batch.stream('sprite');
  const second = byteOffset + batch.strideOf('sprite') + spriteOffsets.position;
  assert.deepEqual([...new Float32Array(buffer, second, 3)], [1, 2, 3]);
  assert.equal(list.data[batch.offsetOf('id') + batch.strideOf('id')], 1);
  assert.deepEqual([batch.emitter, batch.count, batch.stream('frame')], ['a', 2, null]);
  assert.equal(batch.spans[0].instance, instance);
  assert.equal(list.fill(world, lookAt({ eye: [0, 0, -9], target: [0, 0, -10] })).particleCount, 0);
  assert.throws(() => batch.count, /has since changed/);
});

test("the game's own code edits and stops particles, and may throw", () => {
  const world = new World();
  const start = { speed: 1, lifetime: 9 };
  const instance = world.play(
    effectOf({ ...burst(200), start, collision: { host: true, bounce: 0 } }),
  );
  world.step(0.01);
  instance.editParticles('a', ({ positions }) => positions[0].fill(4));
  world.setRayCaster((from, to) =>
    to.y > 0.5 ? { point: [to.x, 0.5, 0], normal: [0, -1, 0] } : null,
  );
  run(world, 60);
  assertNear(world.particles()[199].position, [4, 0.5, 0], 0.02);
  assert.throws(() => instance.editParticles('a', () => world.dispose()), /must not call/);
  assert.throws(() => instance.editParticles('a', () => assert.fail('mine')), /mine/);
  assert.equal(world.particles().length, 200);
});

test('a restore gives the same bits, and the same objects', () => {
  const world = new World();
  const effect = effectOf(FOUNTAIN);
  const old = world.play(effect);
  run(world, 10);
  const early = world.save();
  const play = () => [old.destroy(), world.play(effect), run(world, 10), world.hash()];
  const [, made, , hash] = play();
  const late = world.save();

  world.restore(early);
  assert.deepEqual([old.isValid, made.isValid], [true, false]);
  assert.equal(play()[3], hash);
  assert.equal(made.stop(), false, 'its id has been handed out again');
  world.restore(late);
  assert.deepEqual([old.isValid, made.isValid], [false, true]);
});

test('seeking either way gives what playing gives', () => {
  const [played, sought] = [new World(), new World()];
  const effect = effectOf(FOUNTAIN);
  played.play(effect);
  run(played, 30);
  const instance = sought.play(effect);
  instance.seek(3);
  instance.seek(0.5);
  assert.equal(sought.hash(), played.hash());
});

test('budgets and viewers thin births, and the costs say why', () => {
  const world = new World();
  world.setBudget({ quality: 0.5 });
  world.setBudget({ cullDistance: 50 });
  world.setViewers([lookAt({ eye: [0, 0, 5] })]);
  world.setTimed(true);
  const effect = effectOf(FOUNTAIN);
  const [near, far] = [0, -99].map((z) => world.play(effect, { position: [0, 0, z] }));
  run(world, 60);
  assertNear([near.state.alive, far.state.alive, world.cost.lost.quality], [50, 0, 50], 5);
  assert.ok(world.cost.seconds > 0);
  assert.equal(world.effectCosts[0].instances, 2);
});
