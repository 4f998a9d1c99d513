// The live picture. At each frame of the page it looks at what has changed in the work, the view
// and the transport, and does no more than that calls for.
import { Palette } from 'favilla';
import { Effects } from 'favilla/three';
import * as THREE from 'three';
import { emittersOf, messageOf, namesIn, type Files, type Project } from '../document/project.ts';
import { currentWork, useStore } from '../document/store.ts';
import { libraryPalettes } from '../files/library.ts';
import { useOwnModel } from '../files/own-model.ts';
import { showProblem } from '../notices.ts';
import { findSelection } from '../selection.ts';
import { hiddenEmitters, useView, type Staging } from '../view.ts';
import { Births } from './births.ts';
import { compileForPreview, listProblems } from './compiled.ts';
import { Meter } from './meter.ts';
import { Picture, type Style } from './picture.ts';
import { Player, type Cast, type Copy } from './player.ts';
import { Props } from './props.ts';
import { Rig } from './rig.ts';
import { chosenAmmunition, fire } from './shooting.ts';
import { poseAt, suitableStaging } from './staging.ts';
import { survey, type Findings } from './survey.ts';
import {
  FRAME_SECONDS,
  lengthOf,
  MOST_PARTICLES,
  resetTransport,
  useReport,
  useTransport,
} from './transport.ts';
import { Changes, Job } from './upkeep.ts';

/** A slow machine plays in slow motion, and does not fall ever further behind. */
const MOST_FRAMES_AT_ONCE = 6;
const SEEK_BUDGET_MS = 60;
const MOST_PIXEL_RATIO = 2;

function lightsOn(camera: THREE.Camera): THREE.Object3D[] {
  // The library's own default: an even light, and one from over the viewer's left shoulder.
  const key = new THREE.DirectionalLight('#fff', 0.75 * Math.PI);
  key.position.set(-0.3, 0.6, 0.75);
  camera.add(key, key.target);
  return [camera, new THREE.AmbientLight('#fff', 0.3 * Math.PI)];
}

export class Preview {
  readonly #renderer: THREE.WebGLRenderer;
  readonly #picture: Picture;
  readonly #rig: Rig;
  readonly #scene = new THREE.Scene();
  readonly #effects = new Effects({
    maxParticles: MOST_PARTICLES,
    read: (path) => this.#read(path),
  });
  readonly #player: Player;
  readonly #meter = new Meter();
  readonly #births = new Births();
  readonly #changes = new Changes();
  readonly #jobs = { files: new Job(), props: new Job(), survey: new Job() };
  readonly #listening = new AbortController();
  #cast: Cast;
  #files: Files = new Map();
  #findings: Findings | undefined;
  /** The transport's frame that the player is at, or undefined if it has yet to get there. */
  #shownFrame: number | undefined;
  #needsPicture = true;
  #lastTime = performance.now();

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.#renderer = new THREE.WebGLRenderer({ canvas });
    this.#picture = new Picture(this.#renderer);
    this.#rig = new Rig(canvas, () => (this.#needsPicture = true));
    this.#scene.add(this.#effects, ...lightsOn(this.#rig.camera));
    // They are listed after each edit, by #checkFiles.
    this.#effects.onError = () => undefined;

    const work = currentWork();
    const staging = useView.getState().staging ?? suitableStaging(work);
    useView.setState({ staging });
    useReport.setState(useReport.getInitialState(), true);
    resetTransport();
    this.#cast = {
      effect: compileForPreview(work.project, []),
      staging,
      props: new Props(),
      copies: [],
      seed: 0,
    };
    this.#player = new Player(this.#effects, this.#meter, this.#cast);

    this.#rig.overlay.add(this.#births);
    this.#noteOutage(
      'webglcontextlost',
      'The browser has taken the graphics away for now. Your work is safe.',
    );
    this.#noteOutage('webglcontextrestored', undefined);
    this.#renderer.setAnimationLoop(() => {
      try {
        this.#tick();
      } catch (error) {
        useTransport.setState({ isPlaying: false });
        showProblem(`The preview has stopped. ${messageOf(error)}`);
      }
    });
  }

  shoot(event: MouseEvent): void {
    const ammunition = chosenAmmunition(
      currentWork().project.effect,
      useView.getState().ammunition,
    );
    const seed = Math.floor(event.timeStamp);
    this.#player.shoot(useTransport.getState().frame, this.#rig.rayAt(event), (ray) =>
      fire(this.#effects, this.#cast.effect, ammunition, ray, seed),
    );
    this.#effects.update(0);
    this.#needsPicture = true;
  }

  wipe(): void {
    this.#player.wipe();
    this.#shownFrame = undefined;
  }

  dispose(): void {
    this.#renderer.setAnimationLoop(null);
    this.#listening.abort();
    Object.values(this.#jobs).forEach((job) => job.cancel());
    this.#rig.dispose();
    this.#player.dispose();
    this.#effects.dispose();
    this.#cast.effect.dispose();
    this.#renderer.dispose();
    // A page may have only a few contexts, and this frees all that is on the GPU.
    this.#renderer.forceContextLoss();
  }

  #noteOutage(event: string, outage: string | undefined): void {
    const note = (): void => {
      useReport.setState({ outage });
      this.#needsPicture = true;
    };
    this.canvas.addEventListener(event, note, { signal: this.#listening.signal });
  }

  #read(path: string): Uint8Array {
    const bytes = this.#files.get(path);
    if (!bytes) throw new Error('the effect does not have this file');
    return bytes;
  }

  #recast(changes: Partial<Cast>): void {
    const old = this.#cast;
    this.#cast = { ...old, ...changes };
    const hasRestarted = this.#player.recast(this.#cast);
    if (hasRestarted || !useTransport.getState().isPlaying) this.#shownFrame = undefined;
    if (changes.effect) old.effect.dispose();
    if (changes.props) old.props.release();
    if (changes.copies) old.copies.forEach(({ palette }) => palette?.colors.dispose());
  }

  #tick(): void {
    const project = useStore.getState().work?.project;
    const { staging } = useView.getState();
    if (!project || !staging) return;
    this.#followWork(project);
    this.#followStaging(staging);
    this.#followSelection(project);
    this.#followSize();
    const hasArrived = this.#followTransport();
    if (!staging.camera) this.#frame(project);
    else if (hasArrived && this.#needsPicture) this.#draw();
    const isWorking = Object.values(this.#jobs).some(({ isBusy }) => isBusy);
    this.canvas.ariaBusy = String(isWorking || this.#needsPicture);
  }

  #followSelection(project: Project): void {
    const { selection, hasShape } = useView.getState();
    const { place, value } = findSelection(project.effect, selection);
    const emitter = hasShape && place[0] === 'emitters' ? value : undefined;
    if (!this.#changes.affect('births', emitter)) return;
    const distance = this.#rig.camera.position.distanceTo(this.#rig.target);
    this.#births.show(project, emitter, distance / 16);
    this.#needsPicture = true;
  }

  #followWork(project: Project): void {
    const view = useView.getState();
    const hidden = hiddenEmitters(namesIn(project.effect, 'emitters'), view);
    if (this.#changes.affect('effect', project.effect, project.files, JSON.stringify(hidden))) {
      this.#recast({ effect: compileForPreview(project, hidden) });
      this.#jobs.files.start((signal) => this.#checkFiles(project.files, signal));
    }
    const { slot, palettes } = view.compared;
    const compared = namesIn(project.effect, 'palettes').includes(slot) ? palettes : [];
    if (this.#changes.affect('copies', slot, compared.join(), this.#findings === undefined)) {
      this.#recast({ copies: this.#copiesFor(slot, compared) });
    }
    if (this.#changes.affect('style', view.backdrop, view.hasGrid, view.hasBloom))
      this.#needsPicture = true;
  }

  #followStaging(staging: Staging): void {
    const { position, rotation, motion, prop } = staging;
    const { seed, ownLength = 0 } = useTransport.getState();
    const { tool } = useView.getState();
    const { model } = useOwnModel.getState();
    if (this.#changes.affect('rig', staging, tool)) {
      this.#rig.show(staging, tool);
      this.#needsPicture = true;
    }
    if (this.#changes.affect('pose', position, rotation, motion, seed))
      this.#recast({ staging, seed });
    if (this.#changes.affect('props', prop, prop === 'own' && model)) {
      this.#jobs.props.start(async (signal) => {
        const props = await Props.load(prop, model);
        signal.throwIfAborted();
        this.#scene.add(props);
        this.#recast({ props });
      });
    }
    if (
      this.#changes.affect('survey', this.#cast.effect, position, rotation, motion, seed, ownLength)
    ) {
      this.#jobs.survey.start(async (signal) => {
        this.#findings = await survey(this.#cast.effect, staging, seed, ownLength, signal);
        useTransport.setState({ survey: this.#findings });
      });
    }
  }

  #followSize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
    if (!this.#changes.affect('size', clientWidth, clientHeight, ratio)) return;
    this.#renderer.setDrawingBufferSize(Math.max(clientWidth, 1), Math.max(clientHeight, 1), ratio);
    this.#rig.fit(this.canvas.width / this.canvas.height);
    this.#needsPicture = true;
  }

  /** False while the player is still on its way to the transport's frame. */
  #followTransport(): boolean {
    const transport = useTransport.getState();
    const now = performance.now();
    const elapsed = Math.min((now - this.#lastTime) / 1000 / FRAME_SECONDS, MOST_FRAMES_AT_ONCE);
    this.#lastTime = now;
    // The figures for the frame that it pauses on may not have been reported.
    if (this.#changes.affect('playing', transport.isPlaying)) this.#needsPicture = true;
    if (transport.frame !== this.#shownFrame) {
      this.#needsPicture = true;
      if (!this.#player.seek(Math.floor(transport.frame), SEEK_BUDGET_MS)) return false;
      this.#shownFrame = transport.frame;
    } else if (transport.isPlaying) {
      this.#needsPicture = true;
      this.#playOn(elapsed * transport.speed);
    }
    return true;
  }

  #playOn(frames: number): void {
    const transport = useTransport.getState();
    const length = lengthOf(transport);
    const isPastEnd = transport.frame + frames >= length;
    let frame = transport.frame + frames;
    if (isPastEnd && !transport.repeats) {
      useTransport.setState({ frame: length, isPlaying: false });
      return;
    }
    if (isPastEnd) frame %= length;
    if (isPastEnd && !transport.survey.isEndless) {
      this.#player.playAgain();
      frame = frames;
    }
    this.#player.playOn(frames);
    this.#shownFrame = frame;
    useTransport.setState({ frame });
  }

  #draw(): void {
    const [renderer, rig] = [this.#renderer, this.#rig];
    rig.fit(this.canvas.width / this.canvas.height);
    const drawMs = this.#picture.draw(this.#scene, rig.camera, rig.target, this.#style());
    const pose = poseAt(this.#cast.staging, this.#player.frame * FRAME_SECONDS);
    this.#births.position.copy(pose.position);
    this.#births.quaternion.copy(pose.rotation);
    renderer.clearDepth();
    renderer.render(rig.overlay, rig.camera);
    // Shaders are compiled for the target that is set.
    renderer.setRenderTarget(this.#picture.layer);
    this.#meter.noteFrame(this.#effects.world, drawMs, !useTransport.getState().isPlaying);
    this.#needsPicture = false;
  }

  /** The command's rule: models, and a raw picture, are always drawn in linear light. */
  #style(): Style {
    const view = useView.getState();
    const { effect, props } = this.#cast;
    const isFor2d = effect.get('blend_space') === 'srgb' && props.children.length === 0;
    return { ...view, blendsSrgb: isFor2d && view.hasBloom };
  }

  #extent(): THREE.Box3 {
    const { props, staging } = this.#cast;
    const extent = props.extent.union(this.#findings?.extent ?? new THREE.Box3());
    const aroundItsPlace = new THREE.Box3().setFromCenterAndSize(
      new THREE.Vector3(...staging.position),
      new THREE.Vector3(2, 2, 2),
    );
    return extent.isEmpty() ? aroundItsPlace : extent;
  }

  #frame({ effect }: Project): void {
    if (this.#jobs.survey.isBusy || this.#jobs.props.isBusy) return;
    const { copies } = this.#cast;
    const extent = this.#extent().expandByVector(new THREE.Vector3(copies.at(-1)?.offset, 0, 0));
    const isFlat = emittersOf(effect).every(({ planar }) => planar);
    this.#rig.frame(
      extent,
      isFlat ? new THREE.Vector3(0, 0, 1) : new THREE.Vector3(copies.length > 1 ? 0 : 0.3, 0.3, 1),
    );
  }

  /** The effect's own palette first, and then each of those named. */
  #copiesFor(slot: string, names: readonly string[]): Copy[] {
    const spacing = 1.3 * this.#extent().getSize(new THREE.Vector3()).x;
    const others = names.flatMap((name) =>
      libraryPalettes().filter((palette) => palette.name === name),
    );
    return [undefined, ...others].map((other, i) => ({
      offset: spacing * (i - others.length / 2),
      palette: other && { slot, colors: Palette.parse(other.bytes) },
    }));
  }

  async #checkFiles(files: Files, signal: AbortSignal): Promise<void> {
    const old = this.#files;
    this.#files = files;
    for (const path of new Set([...old.keys(), ...files.keys()])) {
      if (old.get(path) !== files.get(path)) this.#effects.forget(path);
    }
    const { effect } = this.#cast;
    const errors = await this.#effects.prepare(effect, this.#renderer);
    signal.throwIfAborted();
    useReport.setState({ problems: listProblems(errors, effect, files) });
    this.#needsPicture = true;
    // A shape's mesh may have arrived, which changes where births are.
    if (effect.shapeMeshes.length > 0) this.#recast({});
  }
}
