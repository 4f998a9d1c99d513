// The camera that orbits, and the handles that move and turn the effect.
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { TransformControls } from 'three/addons/controls/TransformControls.js';
import { quatFromEuler } from 'favilla';
import { restage, type Staging, type Tool } from '../view.ts';
import { LAP_SECONDS, poseAt } from './staging.ts';

const FOV = 38;
const PATH_POINTS = 128;
/** Of the picture, around what is framed. */
const MARGIN = 1.12;

export class Rig {
  readonly camera = new THREE.PerspectiveCamera(FOV);
  /** Drawn over the finished picture. */
  readonly overlay = new THREE.Scene();
  readonly #orbit: OrbitControls;
  readonly #handles: TransformControls;
  readonly #held = new THREE.Object3D();
  readonly #path = new THREE.Line(
    new THREE.BufferGeometry(),
    new THREE.LineBasicMaterial({ color: '#8b909b', transparent: true, opacity: 0.45 }),
  );

  constructor(canvas: HTMLCanvasElement, onChange: () => void) {
    this.#handles = new TransformControls(this.camera, canvas);
    this.#orbit = new OrbitControls(this.camera, canvas);
    this.#orbit.listenToKeyEvents(canvas);
    this.#handles.setSize(0.8);
    this.#path.frustumCulled = false;
    this.overlay.add(this.#held, this.#path, this.#handles.getHelper());

    this.#orbit.addEventListener('change', onChange);
    this.#orbit.addEventListener('end', () => this.#rememberCamera());
    this.#handles.addEventListener('change', onChange);
    this.#handles.addEventListener(
      'dragging-changed',
      ({ value }) => (this.#orbit.enabled = !value),
    );
    this.#handles.addEventListener('objectChange', () => {
      const { x, y, z } = new THREE.Euler().setFromQuaternion(this.#held.quaternion, 'ZYX');
      const { radToDeg } = THREE.MathUtils;
      restage({
        position: this.#held.position.toArray(),
        rotation: [radToDeg(x), radToDeg(y), radToDeg(z)],
      });
    });
  }

  get target(): THREE.Vector3 {
    return this.#orbit.target;
  }

  /** Call it before each picture. */
  fit(aspect: number): void {
    const distance = this.#orbit.getDistance();
    Object.assign(this.camera, { aspect, near: distance / 100, far: distance * 200 });
    this.camera.updateProjectionMatrix();
  }

  show(staging: Staging, tool: Tool): void {
    const { position, rotation, motion, camera } = staging;
    this.#held.position.set(...position);
    this.#held.quaternion.copy(quatFromEuler(rotation));
    if (tool === 'move' || tool === 'turn')
      this.#handles.attach(this.#held).setMode(tool === 'move' ? 'translate' : 'rotate');
    else this.#handles.detach();

    const points = Array.from(
      { length: PATH_POINTS + 1 },
      (_, i) => poseAt(staging, (LAP_SECONDS * i) / PATH_POINTS).position,
    );
    this.#path.geometry.setFromPoints(points);
    this.#path.visible = motion !== 'still';

    if (!camera) return;
    this.camera.position.set(...camera.position);
    this.camera.fov = camera.fov;
    this.target.set(...camera.target);
    this.#orbit.update();
  }

  /** `direction` is from the subject to the camera. */
  frame(extent: THREE.Box3, direction: THREE.Vector3): void {
    const { x, y, z } = extent.getSize(new THREE.Vector3());
    const height = MARGIN * Math.max(y, Math.max(x, z) / this.camera.aspect, 0.1);
    const distance = height / 2 / Math.tan(THREE.MathUtils.degToRad(FOV / 2)) + z / 2;
    const target = extent.getCenter(new THREE.Vector3());
    const position = target.clone().addScaledVector(direction.clone().normalize(), distance);
    restage({ camera: { position: position.toArray(), target: target.toArray(), fov: FOV } });
  }

  /** Through a point of the canvas. */
  rayAt({ offsetX, offsetY, target }: MouseEvent): THREE.Ray {
    const { clientWidth, clientHeight } = target as Element;
    const caster = new THREE.Raycaster();
    caster.setFromCamera(
      new THREE.Vector2((2 * offsetX) / clientWidth - 1, 1 - (2 * offsetY) / clientHeight),
      this.camera,
    );
    return caster.ray;
  }

  dispose(): void {
    this.#orbit.dispose();
    this.#handles.dispose();
  }

  #rememberCamera(): void {
    const { position, fov } = this.camera;
    restage({ camera: { position: position.toArray(), target: this.target.toArray(), fov } });
  }
}
