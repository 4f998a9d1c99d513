// The simulation behind the preview. It plays on in real time, or goes to any frame.
import type { Effect, Instance, Palette, Ray, Receiver, Snapshot } from 'favilla';
import type { Effects } from 'favilla/three';
import type { Staging } from '../view.ts';
import type { Meter } from './meter.ts';
import type { Props } from './props.ts';
import { addStandIns, poseAt, type Pose } from './staging.ts';
import { FRAME_SECONDS } from './transport.ts';

const FRAMES_PER_CHECKPOINT = 30;
const MOST_CHECKPOINT_BYTES = 256 << 20;

/** One of the copies that stand side by side. */
export interface Copy {
  /** Along x. */
  offset: number;
  palette?: { slot: string; colors: Palette };
}

/** All that decides what a frame looks like. */
export interface Cast {
  effect: Effect;
  staging: Staging;
  props: Props;
  copies: readonly Copy[];
  seed: number;
}

/** Something that the user did at a frame, to do again whenever that frame is passed. */
interface Shot {
  frame: number;
  ray: Ray;
  fire: (ray: Ray) => void;
}

export class Player {
  /** Since the instances began, and not always whole. */
  frame = 0;
  #cast: Cast;
  #instances: Instance[] = [];
  #surface: Receiver | null = null;
  #shots: Shot[] = [];
  readonly #blank: Snapshot;
  #checkpoints: Snapshot[] = [];
  /** The world got here by whole frames, with nothing changed on the way. */
  #isExact = false;

  constructor(
    private readonly effects: Effects,
    private readonly meter: Meter,
    cast: Cast,
  ) {
    this.#cast = cast;
    this.#blank = effects.world.save();
    this.#restart();
  }

  /** True if it had to go back to the beginning. Otherwise what is alive carries on. */
  recast(cast: Cast): boolean {
    const old = this.#cast;
    this.#cast = cast;
    this.#forgetCheckpoints();
    if (cast.props !== old.props) this.#shots = [];
    const mustRestart =
      cast.props !== old.props || cast.copies !== old.copies || cast.seed !== old.seed;
    addStandIns(this.effects.world, cast.effect);
    if (mustRestart) this.#restart();
    else if (cast.effect !== old.effect)
      this.#instances.forEach((instance) => instance.setEffect(cast.effect));
    return mustRestart;
  }

  shoot(frame: number, ray: Ray, fire: Shot['fire']): void {
    this.#shots.push({ frame: Math.floor(frame), ray, fire });
    this.#forgetCheckpoints();
    fire(ray);
  }

  wipe(): void {
    this.#shots = [];
    this.#restart();
  }

  /** In real time. */
  playOn(frames: number): void {
    this.#isExact = false;
    this.#step(frames);
  }

  /** Plays the effect from its beginning, and leaves the decals as they are. */
  playAgain(): void {
    this.#instances.forEach((instance) => instance.destroy());
    this.#isExact = false;
    this.#start();
  }

  /** False if it ran out of time, in which case another call will carry on. */
  seek(frame: number, budgetMs: number): boolean {
    const deadline = performance.now() + budgetMs;
    const index = Math.min(Math.floor(frame / FRAMES_PER_CHECKPOINT), this.#checkpoints.length - 1);
    const checkpoint = this.#checkpoints[index];
    const canGoOn =
      this.#isExact && this.frame <= frame && this.frame >= index * FRAMES_PER_CHECKPOINT;
    if (!canGoOn && checkpoint) this.#restore(checkpoint, index * FRAMES_PER_CHECKPOINT);
    else if (!canGoOn) this.#restart();
    while (this.frame < frame && performance.now() < deadline) {
      this.#saveIfDue();
      this.#step(1);
      this.#fireShots();
    }
    return this.frame >= frame;
  }

  dispose(): void {
    this.#forgetCheckpoints();
    this.#blank.dispose();
  }

  #restore(checkpoint: Snapshot, frame: number): void {
    this.effects.world.restore(checkpoint);
    this.frame = frame;
    this.#cast.props.pose(frame * FRAME_SECONDS);
    this.#isExact = true;
  }

  #restart(): void {
    this.#forgetCheckpoints();
    this.#restore(this.#blank, 0);
    this.#surface = this.#cast.props.addReceivers(this.effects);
    this.#start();
    this.#fireShots();
  }

  #start(): void {
    const { effect, copies, seed } = this.#cast;
    this.frame = 0;
    addStandIns(this.effects.world, effect);
    this.#instances = copies.map((copy) => {
      const instance = this.effects.play(effect, { ...this.#poseOf(copy), seed, keep: true });
      instance.setSurface(this.#surface);
      if (copy.palette) instance.setPalette(copy.palette.slot, copy.palette.colors);
      return instance;
    });
    // As in the command, the first frame has what is prewarmed.
    this.effects.update(0);
  }

  #poseOf({ offset }: Copy): Pose {
    const pose = poseAt(this.#cast.staging, this.frame * FRAME_SECONDS);
    pose.position.x += offset;
    return pose;
  }

  #step(frames: number): void {
    this.frame += frames;
    this.#cast.copies.forEach((copy, i) => this.#instances[i]?.setTransform(this.#poseOf(copy)));
    this.#cast.props.pose(this.frame * FRAME_SECONDS);
    this.meter.timeStep(() => this.effects.update(frames * FRAME_SECONDS));
  }

  #fireShots(): void {
    for (const { frame, ray, fire } of this.#shots) {
      if (frame === this.frame) fire(ray);
    }
  }

  #saveIfDue(): void {
    if (this.frame !== this.#checkpoints.length * FRAMES_PER_CHECKPOINT) return;
    const bytes = this.#checkpoints.reduce((sum, { byteLength }) => sum + byteLength, 0);
    if (bytes < MOST_CHECKPOINT_BYTES) this.#checkpoints.push(this.effects.world.save());
  }

  #forgetCheckpoints(): void {
    this.#checkpoints.forEach((checkpoint) => checkpoint.dispose());
    this.#checkpoints = [];
    this.#isExact = false;
  }
}
