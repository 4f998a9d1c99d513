// Draws a scene over a backdrop, with bloom and a tone map. The shaders are those of
// `favilla render`, so an effect looks here as it does there.
import * as THREE from 'three';
import { FullScreenQuad } from 'three/addons/postprocessing/Pass.js';
import srgb from '../../../../src/shading/glsl/srgb.glsl?raw';
import bloomDown from '../../../../tools/cli/graphics/glsl/bloom_down.glsl?raw';
import bloomUp from '../../../../tools/cli/graphics/glsl/bloom_up.glsl?raw';
import common from '../../../../tools/cli/graphics/glsl/common.glsl?raw';
import compose from '../../../../tools/cli/graphics/glsl/compose.glsl?raw';
import ground from '../../../../tools/cli/graphics/glsl/ground.glsl?raw';
import prime from '../../../../tools/cli/graphics/glsl/prime.glsl?raw';
import screenVertex from '../../../../tools/cli/graphics/glsl/screen_vertex.glsl?raw';
import { powerOfTenBelow } from '../controls/numbers.ts';

// As in the command's bloom.c, which says what they do.
const SMALLEST_LEVEL = 12;
const SPREAD = 0.62;
const LARGEST_GLOWING_LEVEL = 400;

export interface Style {
  backdrop: string;
  hasGrid: boolean;
  /** Without it there is no tone map either, as with `--raw`. */
  hasBloom: boolean;
  /** Draws straight on the canvas, which blends sRGB values as a 2D engine does. */
  blendsSrgb: boolean;
}

class ScreenPass {
  readonly material: THREE.RawShaderMaterial;
  readonly #quad: FullScreenQuad;

  constructor(...parts: string[]) {
    const header = 'precision highp float;\nprecision highp sampler2D;\n';
    this.material = new THREE.RawShaderMaterial({
      glslVersion: THREE.GLSL3,
      vertexShader: screenVertex,
      fragmentShader: [header, srgb, common, ...parts].join(''),
      depthTest: false,
      depthWrite: false,
    });
    this.#quad = new FullScreenQuad(this.material);
  }

  run(
    renderer: THREE.WebGLRenderer,
    target: THREE.WebGLRenderTarget | null,
    values: Record<string, unknown>,
  ): void {
    for (const [name, value] of Object.entries(values)) {
      (this.material.uniforms[name] ??= { value }).value = value;
    }
    renderer.setRenderTarget(target);
    this.#quad.render(renderer);
  }
}

/** As in the command: the largest of 1, 2 or 5 times a power of ten that fits eight times. */
function gridCell(height: number): number {
  const power = powerOfTenBelow(height / 8);
  return power * ([5, 2].find((factor) => factor * power <= height / 8) ?? 1);
}

/** ground.glsl says what these mean. */
function backdropValues(
  camera: THREE.PerspectiveCamera,
  target: THREE.Vector3,
  style: Style,
): Record<string, unknown> {
  const distance = camera.position.distanceTo(target);
  const halfHeight = distance * Math.tan(THREE.MathUtils.degToRad(camera.fov / 2));
  const cell = gridCell(2 * halfHeight);
  const reach = new THREE.Vector3(halfHeight * camera.aspect, halfHeight, -distance).divideScalar(
    cell,
  );
  const axes = new THREE.Matrix4().makeRotationFromQuaternion(camera.quaternion).scale(reach);
  return {
    background: [...new THREE.Color(style.backdrop).toArray(), 1],
    eye: camera.position.clone().sub(target.clone().setY(0)).divideScalar(cell),
    ray_axes: new THREE.Matrix3().setFromMatrix4(axes),
    grid_offset: [(target.x / cell) % 5, (target.z / cell) % 5],
    grid_reach: style.hasGrid ? 3.5 * reach.y : 0,
  };
}

export class Picture {
  /** The scene in linear light. */
  readonly layer = new THREE.WebGLRenderTarget(1, 1, { type: THREE.HalfFloatType, samples: 4 });
  #levels: THREE.WebGLRenderTarget[] = [];
  readonly #prime = new ScreenPass(ground, prime);
  readonly #down = new ScreenPass(bloomDown);
  readonly #up = new ScreenPass(bloomUp);
  readonly #compose = new ScreenPass(ground, compose);

  constructor(private readonly renderer: THREE.WebGLRenderer) {
    renderer.autoClear = false;
    this.#up.material.setValues({
      blending: THREE.CustomBlending,
      blendSrc: THREE.ConstantAlphaFactor,
      blendDst: THREE.OneMinusConstantAlphaFactor,
    });
  }

  /** Returns the CPU's time on the scene itself, in ms. */
  draw(
    scene: THREE.Scene,
    camera: THREE.PerspectiveCamera,
    target: THREE.Vector3,
    style: Style,
  ): number {
    const { renderer, layer } = this;
    this.#fitCanvas();
    const backdrop = backdropValues(camera, target, style);
    this.#prime.run(renderer, style.blendsSrgb ? null : layer, {
      ...backdrop,
      is_encoded: style.blendsSrgb,
    });
    renderer.clearDepth();
    const start = performance.now();
    renderer.render(scene, camera);
    const elapsed = performance.now() - start;
    if (style.blendsSrgb) return elapsed;
    const bloom = style.hasBloom ? this.#bloom(new THREE.Color(style.backdrop)) : null;
    this.#compose.run(renderer, null, {
      ...backdrop,
      layer: layer.texture,
      bloom,
      is_raw: !style.hasBloom,
      is_primed: true,
    });
    return elapsed;
  }

  #fitCanvas(): void {
    let { width, height } = this.renderer.domElement;
    if (width === this.layer.width && height === this.layer.height) return;
    this.layer.setSize(width, height);
    this.#levels.splice(0).forEach((level) => level.dispose());
    do {
      [width, height] = [Math.ceil(width / 2), Math.ceil(height / 2)];
      this.#levels.push(
        new THREE.WebGLRenderTarget(width, height, {
          type: THREE.HalfFloatType,
          depthBuffer: false,
        }),
      );
    } while (Math.min(width, height) > SMALLEST_LEVEL);
  }

  #bloom(unlit: THREE.Color): THREE.Texture | undefined {
    const levels = this.#levels;
    levels.forEach((level, i) => {
      const source = (levels[i - 1] ?? this.layer).texture;
      this.#down.run(this.renderer, level, { source, unlit, is_first: i === 0 });
    });
    return levels.reduceRight((smaller, level) => {
      this.#up.material.blendAlpha =
        Math.min(level.width, level.height) > LARGEST_GLOWING_LEVEL ? 1 : SPREAD;
      this.#up.run(this.renderer, level, { source: smaller.texture });
      return level;
    }).texture;
  }
}
