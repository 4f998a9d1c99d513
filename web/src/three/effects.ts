import * as THREE from 'three';
import type { Camera } from '../camera.js';
import type { Decal, DecalMaterial, DecalMaterialOptions, DecalOptions } from '../decal.js';
import { DecalList } from '../decal-list.js';
import { DrawList } from '../draw-list.js';
import { Effect, type LoadOptions } from '../effect.js';
import { FavillaError } from '../error.js';
import type { WorldEvent } from '../events.js';
import { type ReadFile, readPath } from '../files.js';
import { Geometry } from '../geometry.js';
import type { Instance, PlayOptions } from '../instance.js';
import type { WorldNode } from '../node.js';
import { defaultLighting, type Lighting } from '../pipeline.js';
import type { Ray, RayHit, Receiver, ReceiverOptions } from '../receiver.js';
import { World, type WorldOptions } from '../world.js';
import { Assets } from './assets.js';
import { DECAL_ORDER, DecalMeshes, ownMaterialOf, suitForDecals } from './decal-meshes.js';
import { Followers } from './followers.js';
import { Painter } from './gl/painter.js';
import type { View } from './gl/pass.js';
import type { Shared } from './gl/setups.js';
import { ParticleLights, sceneLighting } from './lights.js';
import { type PartSource, Receivers, surfaceOf } from './receivers.js';
import { Turn } from './turn.js';

export interface EffectsOptions extends WorldOptions, LoadOptions {
  /** The most `THREE.PointLight`s to add for particles that give light. 4. */
  lights?: number;
}

/** As `PlayOptions`, with objects in the place of nodes. */
export interface ThreePlayOptions extends Omit<PlayOptions, 'parent' | 'follow'> {
  /** To ride on. Particles in `world` space stay behind. */
  follow?: THREE.Object3D | WorldNode;
  /** To sit in. Particles in `world` space move with it. */
  parent?: THREE.Object3D | WorldNode;
}

export interface ThreeDecalMaterialOptions extends Omit<DecalMaterialOptions, 'userData'> {
  /** Draws the decals. A kind then gives only their size, life, colour and alpha. */
  material?: THREE.Material;
}

type Surface = DecalOptions['hit'];

export interface ThreeDecalOptions extends Omit<DecalOptions, 'hit'> {
  hit?: Surface | THREE.Intersection;
}

export type ThreeRayHit = RayHit & Partial<PartSource>;

function toCamera(camera: THREE.Camera): Camera {
  return {
    origin: new THREE.Vector3().setFromMatrixPosition(camera.matrixWorld),
    view: camera.matrixWorldInverse.clone().setPosition(0, 0, 0).elements,
    projection: camera.projectionMatrix.elements,
    depthRange: camera.reversedDepth ? 'zero_to_one' : 'minus_one_to_one',
    layerMask: camera.layers.mask,
  };
}

/**
 * All of a scene's particles and decals. Add it to the scene, and call `update` each frame. Its
 * positions are in the scene's world space, wherever it is added.
 */
export class Effects extends THREE.Object3D {
  readonly world: World;
  /** What shines on `lit` materials. Null takes the scene's lights. */
  lighting: Lighting | null = null;
  /** Values for shaders' own uniforms, by name, in place of the effects'. */
  readonly uniforms = new Map<string, number | ArrayLike<number>>();
  /** The same for their samplers. */
  readonly textures = new Map<string, THREE.Texture>();
  /** Told once of each file or shader that a draw could not use. The rest is still drawn. */
  onError = (error: FavillaError): void => console.error(error);

  readonly #read: ReadFile | undefined;
  readonly #shared: Shared;
  readonly #reported = new Set<string>();
  readonly #painters = new Map<THREE.WebGLRenderer, Painter>();
  readonly #followers: Followers;
  readonly #receivers: Receivers;
  readonly #lights: ParticleLights;
  readonly #particleList = new DrawList();
  readonly #decalList = new DecalList();
  readonly #particleTurn = new Turn((...context) =>
    this.#reporting(() => this.#drawParticles(...context)),
  );
  readonly #decalTurn = new Turn((...context) =>
    this.#reporting(() => this.#drawDecals(...context)),
  );
  #decalMeshes: DecalMeshes | undefined;

  constructor({ read, lights = 4, ...options }: EffectsOptions = {}) {
    super();
    this.world = new World(options);
    this.#read = read;
    const report = (error: FavillaError): void => this.#report(error);
    const assets = new Assets(read ?? readPath, report);
    this.#shared = { assets, report, uniforms: this.uniforms, textures: this.textures };
    this.#followers = new Followers(this.world);
    this.#receivers = new Receivers(this.world);
    this.#lights = new ParticleLights(lights);
    this.renderOrder = 1;
    this.#decalTurn.renderOrder = DECAL_ORDER;
    this.add(this.#decalTurn, this.#particleTurn, this.#lights);
  }

  /** Reads an effect with all the files that it names. */
  async load(source: string | URL): Promise<Effect> {
    const effect = await Effect.load(source, { read: this.#read });
    const failure = (await this.prepare(effect)).at(0);
    if (failure) {
      effect.dispose();
      throw failure;
    }
    return effect;
  }

  /**
   * Loads the files that an effect names, and returns all that is wrong with them. With a
   * renderer it also compiles the shaders, for the render target that is set. Without this,
   * each emitter shows once its files have arrived, and shapes act as points.
   */
  async prepare(effect: Effect, renderer?: THREE.WebGLRenderer): Promise<FavillaError[]> {
    const { assets } = this.#shared;
    const results = await Promise.allSettled([
      ...effect.materials.flatMap((material) => assets.loadFor(material)),
      ...effect.shapeMeshes.map(async (path) => {
        const geometry = Geometry.fromMesh(await assets.meshes.get(path));
        this.world.setShapeMesh(path, geometry);
        geometry.dispose();
      }),
    ]);
    const errors = results.flatMap((r) =>
      r.status === 'rejected' ? [r.reason as FavillaError] : [],
    );
    errors.forEach(({ message }) => this.#reported.add(message));
    if (renderer && !renderer.getContext().isContextLost() && !effect.isDisposed) {
      errors.push(...this.#painter(renderer).prepare(effect.materials));
    }
    return [...new Map(errors.map((error) => [error.message, error])).values()];
  }

  /** Reads a file again when it is next needed, or with no path all. The old one shows till then. */
  forget(path?: string): void {
    this.#shared.assets.forget(path);
    this.#reported.clear();
  }

  /** Starts an instance. Its position, rotation and scale are in `follow`, or else in `parent`. */
  play(effect: Effect, options: ThreePlayOptions = {}): Instance {
    const [follow, parent] = [options.follow, options.parent].map((place) =>
      place instanceof THREE.Object3D ? this.#followers.nodeOf(place, false) : place,
    );
    const instance = this.world.play(effect, { ...options, follow, parent });
    for (const place of [options.follow, options.parent]) {
      if (place instanceof THREE.Object3D) {
        this.#followers.noteUser(place, instance);
      }
    }
    return instance;
  }

  /** A node that moves with the object until you destroy it, for `setSpace`, `follow` or a name. */
  nodeOf(object: THREE.Object3D): WorldNode {
    return this.#followers.nodeOf(object, true);
  }

  /**
   * Takes the poses of the objects in use, and steps the world. Call it after your animation.
   * With `viewers`, budgets thin what is far from them and rest what they do not see.
   */
  update(dt: number, ...viewers: THREE.Camera[]): WorldEvent[] {
    if (viewers.length > 0) {
      viewers.forEach((camera) => camera.updateWorldMatrix(true, false));
      this.world.setViewers(viewers.map(toCamera));
    }
    this.#followers.update();
    this.#receivers.update();
    return this.world.step(dt);
  }

  /**
   * Has the meshes that are now in `object` take decals and stop rays and particles, however they
   * are later moved, instanced, skinned or morphed. `destroy` the result when the object goes.
   */
  addReceiver(object: THREE.Object3D, options: Omit<ReceiverOptions, 'node'> = {}): Receiver {
    return this.#receivers.add(object, options);
  }

  /** The nearest hit on the receivers, as they were posed at the latest update or render. */
  castRay(ray: Ray, mask?: number): ThreeRayHit | null {
    const hit = this.world.castRay(ray, mask);
    return hit && { ...hit, ...this.#receivers.sourceOf(hit.receiver, hit.part) };
  }

  /**
   * From a kind of decal, from a material of your own, or from both. Yours is set to be
   * transparent, with vertex colours, a polygon offset and no depth writes.
   */
  decalMaterial(source: THREE.Material | ThreeDecalMaterialOptions): DecalMaterial {
    const options = source instanceof THREE.Material ? { material: source } : source;
    const made = this.world.createDecalMaterial({ ...options, userData: options.material });
    if (options.material) {
      suitForDecals(options.material);
      if (!this.#decalMeshes) {
        this.add((this.#decalMeshes = new DecalMeshes()));
      }
    }
    return made;
  }

  /** Cuts a decal now. `hit` may be from `castRay`, or from a `THREE.Raycaster`. */
  stamp({ hit, ...options }: ThreeDecalOptions): Decal {
    return this.world.stamp({
      ...options,
      hit: hit && 'face' in hit ? surfaceOf(hit) : (hit as Surface),
    });
  }

  /** three.js calls this as it starts to render, so what follows it is never a frame late. */
  override updateMatrixWorld(force?: boolean): void {
    if (!this.world.isDisposed) {
      this.#receivers.update();
      this.#decalMeshes?.update(this.world);
      this.#lights.update(this.world);
    }
    this.#particleTurn.renderOrder = this.renderOrder;
    super.updateMatrixWorld(force);
  }

  /** A world cannot be copied, so a clone is empty. */
  override copy(source: this): this {
    return super.copy(source, false);
  }

  /** Frees the world and all that is on the GPU, and leaves the scene. */
  override dispose(): void {
    this.removeFromParent().clear();
    this.#painters.forEach((painter) => painter.dispose());
    this.#painters.clear();
    this.#decalMeshes?.release();
    this.#particleTurn.release();
    this.#decalTurn.release();
    this.#particleList.dispose();
    this.#decalList.dispose();
    this.world.dispose();
  }

  #report(error: FavillaError): void {
    if (!this.#reported.has(error.message)) {
      this.#reported.add(error.message);
      this.onError(error);
    }
  }

  /** An error that went up through three.js would leave it in the middle of a frame. */
  #reporting(draw: () => void): void {
    try {
      draw();
    } catch (error) {
      if (!(error instanceof FavillaError)) {
        throw error;
      }
      this.#report(error);
    }
  }

  #painter(renderer: THREE.WebGLRenderer): Painter {
    if (renderer.capabilities.logarithmicDepthBuffer) {
      const reason = 'a logarithmic depth buffer is not supported; reversedDepthBuffer is';
      throw new FavillaError('graphics', reason);
    }
    const known = this.#painters.get(renderer);
    const painter =
      known?.context.state === renderer.state ? known : new Painter(renderer, this.#shared);
    this.#painters.set(renderer, painter);
    return painter;
  }

  #view(scene: THREE.Scene, camera: THREE.Camera): View {
    const ours = toCamera(camera);
    return {
      camera: ours,
      time: this.world.stats.time,
      lighting: () => this.lighting ?? sceneLighting(scene, camera, defaultLighting(ours)),
    };
  }

  #drawParticles(renderer: THREE.WebGLRenderer, scene: THREE.Scene, camera: THREE.Camera): void {
    const view = this.#view(scene, camera);
    if (this.#particleList.fill(this.world, view.camera).particleCount > 0) {
      this.#painter(renderer).drawParticles(this.#particleList, view);
    }
  }

  #drawDecals(renderer: THREE.WebGLRenderer, scene: THREE.Scene, camera: THREE.Camera): void {
    const view = this.#view(scene, camera);
    const { batches } = this.#decalList.fill(this.world, view.camera);
    const ours = batches.filter((batch) => !ownMaterialOf(batch));
    this.#painter(renderer).drawDecals(this.#decalList, ours, view);
  }
}
