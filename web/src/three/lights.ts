// Light both ways: from particles to three.js's materials, and from its lights to `lit` particles.
import * as THREE from 'three';
import type { Light, Lighting } from '../pipeline.js';
import type { World } from '../world.js';

/** three.js's diffuse materials divide the light that falls on them by pi. */
const TO_SHOWN = 1 / Math.PI;

/** A light with no `distance` is taken to end where a white surface would show this. */
const FAINTEST = 0.01;

/** A change in the number of lights recompiles every material, so they all come at once and stay. */
export class ParticleLights extends THREE.Group {
  override readonly children: THREE.PointLight[] = [];

  constructor(private readonly most: number) {
    super();
    this.matrixWorldAutoUpdate = false;
  }

  update(world: World): void {
    const found = this.most > 0 ? world.lights(this.most) : [];
    while (found.length > 0 && this.children.length < this.most) {
      this.add(new THREE.PointLight(0xffffff, 0, 1, 0));
    }
    this.children.forEach((light, index) => {
      const source = found.at(index);
      light.intensity = (source?.intensity ?? 0) / TO_SHOWN;
      if (source) {
        light.position.copy(source.position);
        light.color.fromArray(source.color);
        light.distance = source.range;
      }
    });
  }
}

function positionOf(object: THREE.Object3D): THREE.Vector3 {
  return new THREE.Vector3().setFromMatrixPosition(object.matrixWorld);
}

/** The two fall off differently, so they are made to agree a third of the way out. */
function toPoint(light: THREE.PointLight | THREE.SpotLight, shown: THREE.Color): Light {
  const brightest = Math.max(shown.r, shown.g, shown.b);
  const range = light.distance || (brightest / FAINTEST) ** (1 / Math.max(light.decay, 0.25));
  const color = shown.multiplyScalar((range / 3) ** -light.decay).toArray();
  return { type: 'point', position: positionOf(light), range, color };
}

/** A scene with no lights but its particles' has `fallback` as well. */
export function sceneLighting(
  scene: THREE.Object3D,
  camera: THREE.Camera,
  fallback: Lighting,
): Lighting {
  const all: THREE.Light[] = [];
  scene.traverseVisible((object) => {
    if (object instanceof THREE.Light && object.layers.test(camera.layers)) {
      all.push(object);
    }
  });
  const ambient = new THREE.Color(0);
  const lights: Light[] = [];
  for (const light of all.filter(({ intensity }) => intensity > 0)) {
    const shown = light.color.clone().multiplyScalar(light.intensity * TO_SHOWN);
    if (light instanceof THREE.AmbientLight) {
      ambient.add(shown);
    } else if (light instanceof THREE.HemisphereLight) {
      ambient.add(
        shown.lerp(light.groundColor.clone().multiplyScalar(light.intensity * TO_SHOWN), 0.5),
      );
    } else if (light instanceof THREE.DirectionalLight) {
      const direction = positionOf(light.target).sub(positionOf(light));
      lights.unshift({ type: 'directional', direction, color: shown.toArray() });
    } else if (light instanceof THREE.PointLight || light instanceof THREE.SpotLight) {
      lights.push(toPoint(light, shown));
    }
  }
  const hasOwn = all.some(({ parent }) => !(parent instanceof ParticleLights));
  return hasOwn
    ? { ambient: ambient.toArray(), lights }
    : { ...fallback, lights: [...fallback.lights, ...lights] };
}
