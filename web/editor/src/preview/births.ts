// Shows an emitter's shape, as dots where it gives birth and dashes the way that they head.
// The library picks them, so any shape is shown as it really is.
import { World } from 'favilla';
import * as THREE from 'three';
import { asObject, type JsonObject } from '../document/json.ts';
import { compile, consume, type Project } from '../document/project.ts';

const COUNT = 120;

function sampleBirths({ path, effect, files }: Project, emitter: JsonObject): THREE.Ray[] {
  const { direction, spread, flatness, random_direction } = asObject(emitter.start);
  const start = { direction, spread, flatness, random_direction, speed: 1 };
  const emitters = [{ shape: emitter.shape, planar: emitter.planar, start }];
  const alone = { favilla: 1, parameters: effect.parameters, emitters };
  return consume(new World(), (world) => {
    consume(compile(path, alone, files), (made) => world.play(made, { seed: 0 }).emit(COUNT));
    const toVector = (vector: THREE.Vector3Like): THREE.Vector3 => new THREE.Vector3().copy(vector);
    return world
      .particles()
      .map(({ position, velocity }) => new THREE.Ray(toVector(position), toVector(velocity)));
  });
}

export class Births extends THREE.Group {
  readonly #dots = new THREE.Points(
    new THREE.BufferGeometry(),
    new THREE.PointsMaterial({ color: '#62b4ff', size: 3, sizeAttenuation: false }),
  );
  readonly #dashes = new THREE.LineSegments(
    new THREE.BufferGeometry(),
    new THREE.LineBasicMaterial({ color: '#62b4ff', transparent: true, opacity: 0.25 }),
  );

  constructor() {
    super();
    this.add(this.#dots, this.#dashes);
  }

  /** With no emitter it shows nothing. */
  show(project: Project, emitter: JsonObject | undefined, dashLength: number): void {
    const births = emitter ? sampleBirths(project, emitter) : [];
    const dashes = births.flatMap((ray) => [ray.origin, ray.at(dashLength, new THREE.Vector3())]);
    this.#dots.geometry.dispose();
    this.#dashes.geometry.dispose();
    this.#dots.geometry = new THREE.BufferGeometry().setFromPoints(
      births.map(({ origin }) => origin),
    );
    this.#dashes.geometry = new THREE.BufferGeometry().setFromPoints(dashes);
    this.visible = births.length > 0;
  }
}
