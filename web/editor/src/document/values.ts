// Numbers and colours that vary, taken apart for editing and put together again.
import { asObject, isObject, type Json, type JsonObject } from './json.ts';

export type Mode = 'constant' | 'range' | 'keyed' | 'keyedRange';

export type CurveKey = readonly [time: number, value: number, ...slopes: number[]];
export type Curve = readonly CurveKey[];

/** "#rrggbb" in sRGB, or three or four numbers in linear light. */
export type Color = string | readonly number[];
export type GradientKey = readonly [time: number, color: Color];

export interface Ramp {
  keys: readonly GradientKey[];
  blend: string;
}

export interface Varying {
  /** One, or a range's two. Each is a constant, or has a `curve`, `gradient` or `palette`. */
  ends: readonly Json[];
  /** What holds for both ends. */
  options: JsonObject;
}

export function takeApart(value: Json): Varying {
  if (!isObject(value)) return { ends: [value], options: {} };
  const { over, times, per_particle, per_channel, min, max, ...end } = value;
  return {
    ends: min !== undefined && max !== undefined ? [min, max] : [end.value ?? end],
    options: { over, times, per_particle, per_channel },
  };
}

/** Leaves out the options that the ends have no use for. */
export function putTogether({ ends, options }: Varying): JsonObject {
  const [min, max] = ends;
  const over = ends.some(isObject) ? options.over : undefined;
  if (max !== undefined) return { min, max, ...options, over };
  return { ...(isObject(min) ? min : { value: min }), ...options, over, per_channel: undefined };
}

export function modeOf({ ends }: Varying): Mode {
  if (ends.some(isObject)) return ends.length > 1 ? 'keyedRange' : 'keyed';
  return ends.length > 1 ? 'range' : 'constant';
}

/** How the ends of one kind of value turn from constants into keys, and back. */
export interface Conversions {
  toConstant: (end: Json) => Json;
  toKeyed: (end: Json) => Json;
}

export function inMode(value: Varying, mode: Mode, conversions: Conversions): Varying {
  const [first = 0, second = first] = value.ends;
  const ends = mode === 'range' || mode === 'keyedRange' ? [first, second] : [first];
  const isKeyed = mode === 'keyed' || mode === 'keyedRange';
  return { ...value, ends: ends.map(isKeyed ? conversions.toKeyed : conversions.toConstant) };
}

export function flatKeys<Value>(value: Value): [number, Value][] {
  return [0, 1].map((time) => [time, value]);
}

export function curveOf(end: Json): Curve {
  return typeof end === 'number' ? flatKeys(end) : (asObject(end).curve as unknown as Curve);
}

export const numberConversions: Conversions = {
  // The peak says more of a curve than its start, which is often zero.
  toConstant: (end) =>
    curveOf(end).reduce((peak, [, value]) => (Math.abs(value) > Math.abs(peak) ? value : peak), 0),
  toKeyed: (end) => ({ curve: curveOf(end) }),
};

/** Of a gradient or a palette, as files hold them. */
export function rampFrom(keys: Json | undefined, blend: Json | undefined): Ramp {
  return {
    keys: keys as unknown as GradientKey[],
    blend: typeof blend === 'string' ? blend : 'linear',
  };
}

export function isColor(value: Json): boolean {
  const [end] = takeApart(value).ends;
  return isObject(end) ? end.curve === undefined : typeof end !== 'number';
}
