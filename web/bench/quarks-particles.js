// bench/fountain.json in the terms of three.quarks.
import { MeshBasicMaterial, Scene } from 'three';
import * as Q from 'three.quarks';

/** LimitSpeedOverLife takes 20 times its `dampen` of the excess speed each second. */
const DRAG = 0.5 / 20;

/** Its types ask for a curve, but a constant works and costs it less. */
const NO_SPEED = /** @type {Q.FunctionValueGenerator} */ (
  /** @type {unknown} */ (new Q.ConstantValue(0))
);

/** @type {(rate: number, material: MeshBasicMaterial) => Q.ParticleSystem} */
function makeFountain(rate, material) {
  const shrink = new Q.PiecewiseBezier([[new Q.Bezier(1, 0.733, 0.467, 0.2), 0]]);
  const [hot, cold] = [new Q.Vector4(1, 0.8, 0.3, 1), new Q.Vector4(0.8, 0.1, 0, 0)];
  const colors = new Q.Gradient(
    [hot, cold].map(({ x, y, z }, time) => [new Q.Vector3(x, y, z), time]),
    [hot, cold].map(({ w }, time) => [w, time]),
  );
  return new Q.ParticleSystem({
    material,
    looping: true,
    emissionOverTime: new Q.ConstantValue(rate),
    shape: new Q.ConeEmitter({ radius: 0.1, angle: (25 * Math.PI) / 180 }),
    startLife: new Q.IntervalValue(1.5, 2.5),
    startSpeed: new Q.IntervalValue(8, 12),
    startSize: new Q.ConstantValue(0.1),
    behaviors: [
      new Q.ApplyForce(new Q.Vector3(0, -1, 0), new Q.ConstantValue(9.81)),
      new Q.LimitSpeedOverLife(NO_SPEED, DRAG),
      new Q.RotationOverLife(new Q.IntervalValue(-Math.PI / 2, Math.PI / 2)),
      new Q.SizeOverLife(shrink),
      new Q.ColorOverLife(colors),
    ],
  });
}

/**
 * @param {number} rate
 * @param {import('favilla').Vec3[]} places
 * @returns {import('./particles.js').Frame}
 */
export function makeFountains(rate, places) {
  const [scene, renderer, material] = [
    new Scene(),
    new Q.BatchedRenderer(),
    new MeshBasicMaterial(),
  ];
  const systems = places.map((position) => {
    const system = makeFountain(rate, material);
    system.emitter.position.copy(position);
    scene.add(system.emitter);
    renderer.addSystem(system);
    return system;
  });
  scene.add(renderer).updateMatrixWorld();
  return (dt) => {
    renderer.update(dt);
    return systems.reduce((count, system) => count + system.particleNum, 0);
  };
}
