// The page's side of the browser tests.
import * as favilla from 'favilla';
import { Effects } from 'favilla/three';
import * as THREE from 'three';

export { Effects, favilla, THREE };

await favilla.init();

const renderers = new Map();

/** Stages with the same options share a renderer, as a page may have only a few. */
function rendererFor(options) {
  const key = JSON.stringify(options);
  renderers.set(key, renderers.get(key) ?? new THREE.WebGLRenderer(options));
  return renderers.get(key);
}

/** A scene with effects, seen from +z by an orthographic camera that shows -1 to 1. */
export class Stage {
  scene = new THREE.Scene();
  camera = new THREE.OrthographicCamera(-1, 1, 1, -1, 0.1, 20);
  errors = [];

  constructor({ size = 32, renderer = {}, files, ...options } = {}) {
    this.size = size;
    this.renderer = rendererFor(renderer);
    this.renderer.setSize(size, size, false);
    this.scene.background = new THREE.Color(0);
    this.camera.position.z = 5;
    const read = (path) => files[path] ?? Promise.reject(new Error('it is not among the files'));
    this.effects = new Effects({ read: files && read, ...options });
    this.effects.onError = (error) => this.errors.push(error.message);
    this.scene.add(this.effects);
  }

  /** Plays one emitter that gives one particle for good, and waits for its files. */
  async playOne(emitter, options) {
    const still = { loop: false, spawn: { bursts: [{ time: 0, count: 1 }] } };
    const start = { lifetime: 100, ...emitter.start };
    const effect = favilla.Effect.from({ favilla: 1, emitters: [{ ...still, ...emitter, start }] });
    this.errors.push(...(await this.effects.prepare(effect)).map(({ message }) => message));
    const instance = this.effects.play(effect, options);
    this.effects.update(0.01);
    return { effect, instance };
  }

  /** Adds a square that faces the camera. */
  addWall(color, size = 2, Material = THREE.MeshBasicMaterial) {
    const wall = new THREE.Mesh(new THREE.PlaneGeometry(size, size, 4, 4), new Material({ color }));
    this.scene.add(wall);
    return wall;
  }

  /** Draws to the canvas, and gives its RGB bytes at a point from -1 to 1. */
  draw() {
    const { renderer, size } = this;
    const gl = renderer.getContext();
    const bytes = new Uint8Array(4 * size * size);
    renderer.render(this.scene, this.camera);
    gl.readPixels(0, 0, size, size, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    return (x = 0, y = 0) => {
      const [column, row] = [x, y].map((share) => Math.floor(((share + 1) / 2) * size));
      return Array.from(bytes.subarray(4 * (row * size + column)).subarray(0, 3));
    };
  }

  /** Draws in linear light, and gives sRGB bytes with the top row first, as `render --raw` does. */
  drawLinear(options = {}) {
    const { renderer, size } = this;
    const target = new THREE.WebGLRenderTarget(size, size, {
      type: THREE.HalfFloatType,
      ...options,
    });
    const halves = new Uint16Array(4 * size * size);
    renderer.setRenderTarget(target);
    renderer.render(this.scene, this.camera);
    renderer.setRenderTarget(null);
    renderer.readRenderTargetPixels(target, 0, 0, size, size, halves);
    target.dispose();
    const bytes = [];
    const color = new THREE.Color();
    for (let pixel = 0; pixel < size * size; pixel++) {
      const first = 4 * ((size - 1 - Math.floor(pixel / size)) * size + (pixel % size));
      color.fromArray(Array.from(halves.subarray(first, first + 3), THREE.DataUtils.fromHalfFloat));
      const encoded = color.convertLinearToSRGB().toArray();
      bytes.push(...encoded.map((value) => Math.round(255 * THREE.MathUtils.clamp(value, 0, 1))));
    }
    return bytes;
  }
}

/** The RGB bytes of an opaque picture. */
export async function decodePng(bytes) {
  const image = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
  const paint = new OffscreenCanvas(image.width, image.height).getContext('2d');
  paint.drawImage(image, 0, 0);
  const { data } = paint.getImageData(0, 0, image.width, image.height);
  return Array.from(data).filter((_, index) => index % 4 < 3);
}

/** At a weight of 1, it moves every vertex by 2 along x. */
function addMorph(geometry) {
  geometry.morphAttributes.position = [geometry.clone().translate(2, 0, 0).attributes.position];
  return geometry;
}

/** Each makes a mesh that is at the origin, with one way of moving its surface along x. */
export const movers = {
  moved(geometry, material) {
    const mesh = new THREE.Mesh(geometry, material);
    return { mesh, move: (x) => mesh.position.setX(x) };
  },
  mirrored(geometry, material) {
    const mesh = new THREE.Mesh(geometry, material);
    return { mesh, move: (x) => (mesh.position.setX(x), mesh.scale.setX(-1)) };
  },
  edited(geometry, material) {
    return { mesh: new THREE.Mesh(geometry, material), move: (x) => geometry.translate(x, 0, 0) };
  },
  instanced(geometry, material) {
    const mesh = new THREE.InstancedMesh(geometry, material, 2);
    const place = (id, x) => {
      mesh.setMatrixAt(id, new THREE.Matrix4().makeTranslation(x, 0, 0));
      mesh.instanceMatrix.needsUpdate = true;
    };
    place(0, -9);
    return { mesh, move: (x) => place(1, x) };
  },
  skinned(geometry, material) {
    const { count } = geometry.attributes.position;
    const first = Array.from({ length: 4 * count }, (_, index) => Number(index % 4 === 0));
    geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(first, 4));
    geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(first, 4));
    const mesh = new THREE.SkinnedMesh(geometry.translate(0, -2, 0), material);
    const bones = [new THREE.Bone(), new THREE.Bone()];
    mesh.position.y = 2;
    mesh.add(...bones).updateMatrixWorld();
    mesh.bind(new THREE.Skeleton(bones));
    return { mesh, move: (x) => bones[1].position.setX(x) };
  },
  morphed(geometry, material) {
    const mesh = new THREE.Mesh(addMorph(geometry), material);
    return { mesh, move: (x) => mesh.morphTargetInfluences.fill(x / 2) };
  },
  skinnedAndMorphed(geometry, material) {
    const { mesh, move } = movers.skinned(geometry, material);
    addMorph(geometry);
    mesh.updateMorphTargets();
    return { mesh, move: (x) => (move(-x), mesh.morphTargetInfluences.fill(x)) };
  },
  instancedAndMorphed(geometry, material) {
    const pose = new THREE.Mesh(addMorph(geometry));
    const { mesh } = movers.instanced(geometry, material);
    const move = (x) => {
      pose.morphTargetInfluences.fill(x / 2);
      mesh.setMorphAt(1, pose);
      mesh.morphTexture.needsUpdate = true;
    };
    move(0);
    return { mesh, move };
  },
};
