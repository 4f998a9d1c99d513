import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DecalList, decalVertexLayout, Geometry, World } from 'favilla';
import { assertNear, effectOf, randomFrom } from './support.js';

const WALL = { positions: [-9, -9, 0, 9, -9, 0, 9, 9, 0, -9, 9, 0], indices: [0, 1, 2, 0, 2, 3] };

function moveBy(x, y, z) {
  return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];
}

function boxOf(decal) {
  const points = decal.read().vertices.map(({ position }) => position);
  return [Math.min, Math.max].flatMap((end) =>
    [...'xyz'].map((axis) => end(...points.map((p) => p[axis]))),
  );
}

test('a decal lands where a ray hits, and follows bones and morph targets', () => {
  const world = new World();
  const skin = { boneCount: 1, bones: [0, 0, 0, 0], weights: [1, 1, 1, 1] };
  const morphs = [{ positions: [0, 2, 0, 0, 2, 0, 0, 2, 0, 0, 2, 0] }];
  const receiver = world.createReceiver(Geometry.fromMesh({ ...WALL, skin, morphs }));
  const hit = world.castRay({ origin: [1, 2, 5], direction: [0, 0, -1] });
  assert.deepEqual([hit.receiver, hit.distance], [receiver, 5]);
  assert.equal(world.castRay({ origin: [1, 2, 5], direction: [0, 0, -1], maxDistance: 4 }), null);

  const decal = world.stamp({ hit, size: [2, 1, 1], lift: 0 });
  assertNear(boxOf(decal), [0, 1.5, 0, 2, 2.5, 0]);
  receiver.setBones(moveBy(0, 0, 3));
  receiver.setMorphWeights([0.5]);
  assertNear(boxOf(decal), [0, 2.5, 3, 2, 3.5, 3]);
});

test('terrain takes queued decals of a kind, which end with their lives', () => {
  const world = new World();
  const terrain = Geometry.fromHeightfield({
    columns: 2,
    rows: 2,
    heights: [1, 1, 1, 1],
    scale: [8, 2, 8],
  });
  world.createReceiver(terrain);
  const effect = effectOf({}, { decals: { splat: { size: 2, lifetime: 1 } } });
  const material = world.createDecalMaterial({ effect });
  const decal = world.stampLater({ material, position: [4, 2, 4], direction: [0, -1, 0], lift: 0 });
  assert.equal(decal.state, 'launching');
  assert.deepEqual(world.step(0.1), [{ type: 'decal_completed', time: 0.1, decal }]);
  assertNear(boxOf(decal), [3, 2, 3, 5, 2, 5]);
  world.step(2);
  assert.deepEqual([decal.state, world.decalStats.decals], ['gone', 0]);
});

test('wrong meshes and an empty list of receivers are not taken for something else', () => {
  assert.throws(() => Geometry.fromMesh({ ...WALL, normals: [0, 0, 1] }), /normals must have 12/);
  assert.throws(() => Geometry.fromMesh({ ...WALL, indices: [0, 1, 2.5] }), /indices\[2\]/);
  assert.throws(() => Geometry.fromMesh({ ...WALL, indices: [0, 1, 4] }), { code: 'invalid' });
  const world = new World();
  world.createReceiver(Geometry.fromMesh(WALL));
  assert.throws(() => world.stamp({ size: 1, receivers: [] }), { code: 'invalid' });
});

test("a copy that takes only a batch's changes stays the same as the batch", () => {
  const random = randomFrom(2);
  const world = new World();
  world.createReceiver(Geometry.fromMesh(WALL));
  world.stamp({ size: 1 });
  const [list, version, decals] = [new DecalList(), {}, []];
  const floats = decalVertexLayout.size / 4;
  let copy;
  for (let round = 0; round < 200; round++) {
    if (random() < 0.6) {
      decals.push(world.stamp({ size: 1, position: [16 * random() - 8, 16 * random() - 8, 0] }));
    } else {
      decals.splice(Math.floor(random() * decals.length), 1)[0]?.destroy();
    }
    const [batch] = list.fill(world).batches;
    for (const { isWhole, firstVertex: first, vertexCount: count } of batch.changes(version)) {
      copy = isWhole ? new Float32Array(floats * batch.vertexCapacity) : copy;
      copy.set(batch.vertices.subarray(floats * first, floats * (first + count)), floats * first);
    }
    for (const index of batch.indices.subarray(batch.firstIndex)) {
      assert.equal(copy[floats * index], batch.vertices[floats * index]);
    }
  }
});
