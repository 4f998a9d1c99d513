// favilla/three in Chromium. The functions that `run` is given run in the page.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { schema } from 'favilla';
import { openStage } from './browser.js';
import { assertNear, repository, runNative, scratchFolder } from './support.js';

const { run, close } = await openStage();
after(close);

const BLACK = [0, 0, 0];
const RED = [255, 0, 0];
const BLUE = [0, 0, 255];

function assertPixels(actual, expected) {
  assertNear(actual.flat(), expected.flat(), 2);
}

test('a particle shows its colour and follows an object, and three.js draws on after it', async () => {
  const pixels = await run(async ({ Stage, THREE }) => {
    const stage = new Stage();
    const ship = new THREE.Object3D();
    const front = stage.addWall('#0000ff', 0.3);
    front.material.transparent = true;
    front.renderOrder = 2;
    await stage.playOne({ start: { size: 0.5, color: '#cb70ff' } }, { follow: ship });
    ship.position.x = 0.5;
    stage.effects.update(0.01);
    const at = stage.draw();
    stage.camera.layers.set(1);
    return [at(0.5, 0), at(-0.2, 0), at(0, 0), stage.draw()(0.5, 0)];
  });
  assertPixels(pixels, [[0xcb, 0x70, 0xff], BLACK, BLUE, BLACK]);
});

test('particles stay behind an object that is followed, and move with a parent', async () => {
  const places = await run(async ({ Stage, THREE }) => {
    const stage = new Stage();
    const [ship, train] = [new THREE.Object3D(), new THREE.Group()];
    train.add(ship).position.x = 1;
    await stage.playOne({ space: 'world' }, { follow: ship });
    await stage.playOne({ space: 'world' }, { parent: ship, position: [0, 2, 0] });
    train.position.x = 5;
    stage.effects.update(0.1);
    return stage.effects.world.particles().flatMap(({ position }) => Object.values(position));
  });
  assertNear(places, [1, 0, 0, 5, 2, 0]);
});

test('each blend mode gives its formula, with multisampling', async () => {
  const [source, behind] = [0.6, 0.2];
  const formulas = {
    normal: source,
    additive: source + behind,
    subtract: 0,
    premultiplied: source,
    multiply: source * behind,
    screen: source + behind - source * behind,
    exclusion: source + behind - 2 * source * behind,
    darken: behind,
    lighten: source,
    overlay: 2 * source * behind,
    hard_light: 1 - 2 * (1 - source) * (1 - behind),
    soft_light: behind + (2 * source - 1) * (((16 * behind - 12) * behind + 4) * behind - behind),
    color_dodge: behind / (1 - source),
    color_burn: 0,
    difference: source - behind,
  };
  const reds = await run(async ({ Stage }, blends) => {
    const stage = new Stage({ renderer: { antialias: true } });
    stage.scene.background.set('#333333');
    const { effect } = await stage.playOne({ start: { color: '#999999' } });
    return blends.map((blend) => {
      effect.set('emitters[0].render.blend', blend);
      stage.effects.update(0);
      return stage.draw()()[0];
    });
  }, Object.keys(formulas));
  assertNear(
    reds,
    Object.values(formulas).map((value) => 255 * value),
    2,
  );
});

test('soft particles read the depth of a canvas and of each kind of target', async () => {
  const reds = await run(async ({ Stage, THREE }) => {
    const found = [];
    for (const renderer of [{}, { antialias: true }]) {
      const stage = new Stage({ renderer });
      stage.addWall('#000000').position.z = -0.5;
      await stage.playOne({ render: { soft: 2 } });
      found.push(stage.draw()()[0]);
      const depthTexture = new THREE.DepthTexture(32, 32, THREE.FloatType);
      for (const target of renderer.antialias ? [] : [{}, { samples: 4 }, { depthTexture }]) {
        found.push(stage.drawLinear(target)[3 * (16 * 32 + 16)]);
      }
    }
    return found;
  });
  // A quarter of white: blended as sRGB on a canvas, and in linear light in a target.
  assertNear(reds, [64, 137, 137, 137, 64], 2);
});

test("lit particles take the scene's lights, and particles light its materials", async () => {
  const pixels = await run(async ({ Stage, THREE }) => {
    const stage = new Stage();
    stage.addWall('#ffffff', 2, THREE.MeshLambertMaterial).position.z = -0.1;
    const light = { intensity: 1, range: 50 };
    const { instance } = await stage.playOne(
      { start: { color: '#f00' }, light, render: { type: 'none' } },
      { position: [0, 0, 4] },
    );
    const lit = stage.draw()();
    instance.destroy();
    const sun = new THREE.DirectionalLight('#0000ff', Math.PI);
    sun.position.set(0, 0, 1);
    stage.scene.add(sun);
    await stage.playOne({ render: { type: 'free', lit: true } });
    return [lit, stage.draw()()];
  });
  assertPixels(pixels, [RED, BLUE]);
});

test('a shader is explained at its line, outlives a bad edit and takes uniforms', async () => {
  const { errors, pixels, reported } = await run(async ({ Stage }) => {
    const body = (line) => `uniform vec3 tint;\nvoid fragment(inout Fragment f) {\n${line}\n}`;
    const files = { 'a.glsl': body('f.color = tint + data_glow().rgb;') };
    const stage = new Stage({ files });
    const { effect } = await stage.playOne({
      data: { glow: '#f00' },
      render: { shader: 'a.glsl' },
    });
    const pixels = [stage.draw()()];
    files['a.glsl'] = body('f.color = nonsense;');
    stage.effects.forget('a.glsl');
    const errors = await stage.effects.prepare(effect, stage.renderer);
    stage.effects.uniforms.set('tint', [0, 0, 1]);
    pixels.push(stage.draw()(), stage.draw()());
    return { errors: errors.map(({ file, line }) => [file, line]), pixels, reported: stage.errors };
  });
  assert.deepEqual(errors, [['a.glsl', 3]]);
  assertPixels(pixels, [RED, [255, 0, 255], [255, 0, 255]]);
  assert.equal(reported.length, 1);
});

test('texture and mesh files are drawn, and a missing one leaves the rest alone', async () => {
  const { pixels, errors } = await run(async ({ Stage }) => {
    const paint = new OffscreenCanvas(1, 2).getContext('2d');
    paint.putImageData(
      new ImageData(new Uint8ClampedArray([255, 0, 0, 255, 0, 0, 255, 255]), 1),
      0,
      0,
    );
    const png = await (await paint.canvas.convertToBlob()).arrayBuffer();
    const obj = 'v -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt .5 1\nf 1/1 2/2 3/3';
    const stage = new Stage({ files: { 'a.png': png, 'a.obj': obj } });
    await stage.playOne({ render: { texture: 'gone.png' } });
    const render = { type: 'mesh', mesh: 'a.obj', texture: 'a.png', filter: 'nearest' };
    await stage.playOne({ render });
    const at = stage.draw();
    return { pixels: [at(0, 0.5), at(0, -0.5), at(0.45, 0.45)], errors: stage.errors };
  });
  assertPixels(pixels, [RED, BLUE, BLACK]);
  assert.deepEqual(errors, ['gone.png: cannot read: it is not among the files']);
});

test('a glTF mesh takes its buffer through `read`', async () => {
  const pixels = await run(async ({ Stage }) => {
    const gltf = {
      asset: { version: '2.0' },
      scenes: [{ nodes: [0] }],
      nodes: [{ mesh: 0, translation: [0.5, 0, 0] }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
      accessors: [
        {
          bufferView: 0,
          componentType: 5126,
          count: 3,
          type: 'VEC3',
          min: [0, -1, 0],
          max: [1, 1, 0],
        },
      ],
      bufferViews: [{ buffer: 0, byteLength: 36 }],
      buffers: [{ uri: 'my%20data.bin', byteLength: 36 }],
    };
    const data = new Float32Array([0, -1, 0, 1, 0, 0, 0, 1, 0]).buffer;
    const stage = new Stage({ files: { 'm/a.gltf': JSON.stringify(gltf), 'm/my data.bin': data } });
    await stage.playOne({ start: { color: '#f00' }, render: { type: 'mesh', mesh: 'm/a.gltf' } });
    return [stage.draw()(0.7, 0), stage.draw()(0.3, 0)];
  });
  assertPixels(pixels, [RED, BLACK]);
});

for (const isOwn of [true, false]) {
  const drawn = isOwn ? "in the user's material" : 'of a kind';
  test(`decals ${drawn} stay on moved, instanced, skinned and morphed meshes`, async () => {
    const results = await run(async ({ Stage, THREE, favilla, movers }, isOwn) => {
      const effect = favilla.Effect.from({
        favilla: 1,
        emitters: [],
        decals: { red: { color: '#f00' } },
      });
      const stage = new Stage();
      const { effects } = stage;
      const material = effects.decalMaterial(
        isOwn ? new THREE.MeshBasicMaterial({ color: '#f00' }) : { effect },
      );
      return Object.entries(movers).map(([name, make]) => {
        const { mesh, move } = make(
          new THREE.PlaneGeometry(0.9, 0.9, 3, 3),
          new THREE.MeshBasicMaterial({ color: '#00f' }),
        );
        stage.scene.add(mesh);
        const receiver = effects.addReceiver(mesh);
        const hit = effects.castRay({ origin: [0, 0, 1], direction: [0, 0, -1] });
        effects.stamp({ hit, material, size: 0.3 });
        const before = stage.draw()();
        move(0.5);
        const at = stage.draw();
        mesh.visible = false;
        const hidden = stage.draw()(0.5, 0);
        receiver.destroy();
        return {
          name,
          instanceId: hit.instanceId,
          pixels: [before, at(0.5, 0), at(0.8, 0), at(-0.05, 0), hidden],
        };
      });
    }, isOwn);
    for (const { name, instanceId, pixels } of results) {
      assert.deepEqual({ name, pixels }, { name, pixels: [RED, RED, BLUE, BLACK, BLACK] });
      assert.equal(instanceId, name.startsWith('instanced') ? 1 : undefined);
    }
  });
}

test("a decal fades in the user's material, and takes a raycaster's hit", async () => {
  const pixels = await run(async ({ Stage, THREE }) => {
    const stage = new Stage();
    const wall = stage.addWall('#000000');
    wall.geometry.rotateX(-Math.PI / 2);
    wall.rotation.x = Math.PI / 2;
    stage.effects.addReceiver(wall);
    const ray = new THREE.Raycaster(new THREE.Vector3(0.1, 0.05, 1), new THREE.Vector3(0, 0, -1));
    const material = stage.effects.decalMaterial(new THREE.MeshBasicMaterial());
    const decal = stage.effects.stamp({
      hit: ray.intersectObject(stage.scene)[0],
      material,
      size: 1,
      color: '#f00',
    });
    const before = stage.draw()();
    decal.fadeOut(1);
    stage.effects.update(0.5);
    return [before, stage.draw()()];
  });
  assertPixels(pixels, [RED, [128, 0, 0]]);
});

test('a mesh that leaves its scene takes its decals with it, and brings them back', async () => {
  const { pixels, hits } = await run(async ({ Stage }) => {
    const stage = new Stage();
    const { effects } = stage;
    const ray = { origin: [0, 0, 5], direction: [0, 0, -1] };
    const wall = stage.addWall('#0000ff');
    effects.addReceiver(wall);
    effects.stamp({ hit: effects.castRay(ray), size: 1, color: '#f00' });
    wall.removeFromParent();
    const [without, missed] = [stage.draw()(), effects.castRay(ray)];
    stage.scene.add(wall);
    const back = stage.draw()();
    // One that was never in a scene stands in for something else.
    effects.addReceiver(wall.clone().translateZ(1));
    return { pixels: [without, back], hits: [missed, effects.castRay(ray).distance] };
  });
  assertPixels(pixels, [BLACK, RED]);
  assert.deepEqual(hits, [null, 4]);
});

test('a BatchedMesh is refused as a receiver', async () => {
  const addBatch = ({ Stage, THREE }) => {
    const batch = new THREE.BatchedMesh(1, 4, 6);
    batch.addInstance(batch.addGeometry(new THREE.PlaneGeometry()));
    new Stage().effects.addReceiver(batch);
  };
  await assert.rejects(run(addBatch), /holds a BatchedMesh/);
});

test('with a reversed depth buffer, particles are hidden and softened, and decals show', async () => {
  const { isReversed, pixels } = await run(async ({ Stage, THREE }) => {
    const stage = new Stage({ renderer: { reversedDepthBuffer: true } });
    const { effects } = stage;
    const wall = stage.addWall('#000000');
    wall.position.z = -0.5;
    effects.addReceiver(wall);
    const start = { size: 0.4 };
    await stage.playOne({ start, render: { soft: 2 } });
    await stage.playOne({ start }, { position: [0.7, 0, -1] });
    const own = effects.decalMaterial(new THREE.MeshBasicMaterial());
    effects.stamp({ position: [-0.7, 0, -0.5], size: 0.4, color: '#f00' });
    effects.stamp({ position: [0, 0.7, -0.5], size: 0.4, color: '#00f', material: own });
    const at = stage.draw();
    const pixels = [at(), at(0.7, 0), at(-0.7, 0), at(0, 0.7)];
    return { isReversed: stage.camera.reversedDepth, pixels };
  });
  assert.ok(isReversed);
  assertPixels(pixels, [[64, 64, 64], BLACK, RED, BLUE]);
});

test('a restored world takes the poses of its receivers again', async () => {
  const distance = await run(async ({ Stage }) => {
    const stage = new Stage();
    const wall = stage.addWall('#000000');
    stage.effects.addReceiver(wall);
    const snapshot = stage.effects.world.save();
    wall.position.z = 1;
    stage.effects.update(0.1);
    stage.effects.world.restore(snapshot);
    stage.effects.update(0.1);
    return stage.effects.castRay({ origin: [0, 0, 5], direction: [0, 0, -1] }).distance;
  });
  assertNear(distance, 4);
});

test('a lost context comes back with all that was drawn', async () => {
  const pixels = await run(async ({ Stage }) => {
    const stage = new Stage({ renderer: { stencil: true } });
    stage.effects.addReceiver(stage.addWall('#000000'));
    stage.effects.stamp({ position: [0.7, 0, 0], size: 0.4, color: '#00f' });
    await stage.playOne({ start: { color: '#f00' } }, { position: [0, 0, 1] });
    stage.draw();
    const { renderer } = stage;
    const next = (type) =>
      new Promise((done) => renderer.domElement.addEventListener(type, () => setTimeout(done)));
    renderer.forceContextLoss();
    stage.draw();
    await next('webglcontextlost');
    renderer.forceContextRestore();
    await next('webglcontextrestored');
    return [stage.draw()(), stage.draw()(0.7, 0)];
  });
  assertPixels(pixels, [RED, BLUE]);
});

/** A row of emitters, with one for each type in the schema. */
function emittersOfEveryType() {
  const recordIn = (record, name) => record.fields.find((field) => field.name === name).record;
  const [{ keywords }] = recordIn(recordIn(schema(), 'emitters'), 'render').fields;
  return keywords.map((type, index) => ({
    spawn: { rate: 6 },
    shape: { type: 'sphere', radius: 0.05, position: [0.5 * index - 1.5, 0, 0] },
    start: { speed: 1, direction: [0, 1, 0], size: 0.3, rotation: 20, color: '#f84' },
    render: type === 'mesh' ? { type, mesh: 'builtin:cube' } : { type },
  }));
}

// Between them, those of the library have flipbooks, palettes, erosion, distortion, lights, texture
// files and shaders.
const COMPARED = [
  { name: 'every type', emitters: emittersOfEveryType(), time: 0.9, height: 0.5, distance: 4 },
  { name: 'campfire', time: 1, height: 1, distance: 3.5 },
  { name: 'explosion', time: 0.2, height: 1, distance: 7 },
  { name: 'heal_aura', time: 1, height: 1, distance: 3.5 },
  { name: 'pixel_blast', time: 0.2, height: 0, distance: 4 },
  { name: 'confetti', time: 0.1, height: 0.5, distance: 0.6 },
];

for (const shot of COMPARED) {
  test(`${shot.name} looks as it does natively`, async (t) => {
    const size = 96;
    const camera = {
      position: [0.5, shot.height + 1, shot.distance],
      target: [0, shot.height, 0],
      fov: 50,
    };
    const [scene, picture] = ['scene.json', 'native.png'].map((name) =>
      join(scratchFolder(t), name),
    );
    const { emitters } = shot;
    const effect = emitters ? { emitters } : join(repository, `effects/${shot.name}.json`);
    const instances = [{ effect }];
    writeFileSync(scene, JSON.stringify({ favilla: 1, camera, instances }));
    runNative(
      'render',
      scene,
      '-o',
      picture,
      '--raw',
      '--size',
      `${size}x${size}`,
      '--time',
      `${shot.time}`,
    );

    const { ours, native } = await run(
      async ({ Stage, THREE, favilla, decodePng }, { name, emitters, time, camera, size, png }) => {
        const stage = new Stage({ size, lights: 7 });
        stage.camera = new THREE.PerspectiveCamera(camera.fov, 1, 0.1, 1000);
        stage.camera.position.fromArray(camera.position);
        stage.camera.lookAt(...camera.target);
        const effect = emitters
          ? favilla.Effect.from({ favilla: 1, emitters })
          : await stage.effects.load(`/effects/${name}.json`);
        stage.effects.play(effect);
        for (let frame = 0; frame < Math.round(60 * time); frame++) {
          stage.effects.update(1 / 60);
        }
        return { ours: stage.drawLinear(), native: await decodePng(png) };
      },
      { ...shot, camera, size, png: [...readFileSync(picture)] },
    );
    const total = (values) => values.reduce((sum, value) => sum + value);
    const difference = total(ours.map((value, index) => Math.abs(value - native[index])));
    assert.ok(total(native) > 20_000, 'the effect should be in view');
    assert.ok(
      difference < 0.03 * total(native),
      `they differ by ${difference} of ${total(native)}`,
    );
  });
}
