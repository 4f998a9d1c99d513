// What the timeline asks of the preview, and what the preview reports.
import { create } from 'zustand';
import { clamp } from '../controls/numbers.ts';
import { isKind } from '../document/paths.ts';
import type { Problem } from '../document/project.ts';

/** The preview always takes steps of this length, so a moment looks the same however it is reached. */
export const FRAME_SECONDS = 1 / 60;

/** So that a slip of the finger on a rate does not stall the page. */
export const MOST_PARTICLES = 1_000_000;

export interface Track {
  emitter: string;
  /** How many of its particles are alive, at each frame. */
  counts: readonly number[];
}

export interface Survey {
  /** In frames. */
  length: number;
  /** It goes on for ever, so the end of the timeline need not restart it. */
  isEndless: boolean;
  tracks: readonly Track[];
}

interface Transport {
  frame: number;
  isPlaying: boolean;
  repeats: boolean;
  speed: number;
  seed: number;
  /** In frames, if the user has overruled the survey. */
  ownLength?: number;
  survey: Survey;
}

const ofOneEffect = {
  frame: 0,
  seed: 0,
  ownLength: undefined,
  survey: { length: 240, isEndless: true, tracks: [] },
};

export const useTransport = create<Transport>(() => ({
  ...ofOneEffect,
  isPlaying: true,
  repeats: true,
  speed: 1,
}));

/** For those who have asked for less motion, it waits to be played. */
export function resetTransport(): void {
  useTransport.setState({
    ...ofOneEffect,
    isPlaying: !matchMedia('(prefers-reduced-motion)').matches,
  });
}

export function lengthOf({ ownLength, survey }: Transport): number {
  return ownLength ?? survey.length;
}

export function seek(frame: number): void {
  useTransport.setState((transport) => ({
    frame: clamp(Math.round(frame), { min: 0, max: lengthOf(transport) }),
    isPlaying: false,
  }));
}

export function stepFrames(count: number): void {
  seek(useTransport.getState().frame + count);
}

export function togglePlaying(): void {
  useTransport.setState((transport) => ({
    isPlaying: !transport.isPlaying,
    frame: !transport.isPlaying && transport.frame >= lengthOf(transport) ? 0 : transport.frame,
  }));
}

export function isInShader({ file = '', line }: Problem): boolean {
  return line !== undefined || isKind(file, 'shader');
}

interface Report {
  particles: number;
  decals: number;
  /** The CPU's time for a step, and for building and issuing the draws. */
  stepMs?: number;
  drawMs?: number;
  /** With shaders, textures and meshes. */
  problems: readonly Problem[];
  /** Why there is no picture, if there is none. */
  outage?: string;
}

export const useReport = create<Report>(() => ({
  particles: 0,
  decals: 0,
  problems: [],
}));
