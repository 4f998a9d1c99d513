// The geometry of drawing and reshaping a curve.
import type { Curve, CurveKey } from '../document/values.ts';
import { clamp, niceStep, roundFor, type Limits } from './numbers.ts';

export type Point = readonly [number, number];
export type Side = 'in' | 'out';

/** What part of a curve is shown. */
export interface Frame {
  times: Limits;
  values: Limits;
}

/** The slope at a key. One that has none heads straight for its neighbour. */
export function slopeAt(curve: Curve, index: number, side: Side): number {
  const [time = 0, value = 0, slopeIn, slopeOut] = curve[index] ?? [];
  const [otherTime, otherValue] = curve[index + (side === 'in' ? -1 : 1)] ?? [time, value];
  const straight = otherTime === time ? 0 : (otherValue - value) / (otherTime - time);
  return (side === 'in' ? slopeIn : slopeOut) ?? straight;
}

/** For each key after the first, the Bézier points that lead to it. */
function segments(curve: Curve): Point[][] {
  return curve.slice(1).map(([time, value], i) => {
    const [fromTime, fromValue] = curve[i] ?? [time, value];
    const third = (time - fromTime) / 3;
    return [
      [fromTime + third, fromValue + third * slopeAt(curve, i, 'out')],
      [time - third, value - third * slopeAt(curve, i + 1, 'in')],
      [time, value],
    ];
  });
}

/** As an SVG path across the whole frame, since a curve's ends hold. */
export function curvePath(
  curve: Curve,
  { times }: Frame,
  toPixels: (point: Point) => Point,
): string {
  const at = (point: Point): string => toPixels(point).join(' ');
  const [firstTime = 0, firstValue = 0] = curve[0] ?? [];
  const [, lastValue = 0] = curve.at(-1) ?? [];
  const middle = segments(curve).map((points) => `C${points.map(at).join(' ')}`);
  return `M${at([times.min, firstValue])}L${at([firstTime, firstValue])}${middle.join('')}L${at([times.max, lastValue])}`;
}

/** From 0 to 1, or further if the keys go further. */
export function timesOf(keys: readonly (readonly [number, ...unknown[]])[]): Limits {
  const times = keys.map(([time]) => time);
  return { min: Math.min(0, ...times), max: Math.max(1, ...times) };
}

export function frameOf(curves: readonly Curve[], limits: Limits): Frame {
  const values = curves.flat().map(([, value]) => value);
  // A hump reaches about three quarters of the way to its control points.
  const humps = curves.flatMap(segments).map(([a, b]) => 0.375 * ((a?.[1] ?? 0) + (b?.[1] ?? 0)));
  const low = clamp(Math.min(0, ...values, ...humps), limits);
  const high = clamp(Math.max(0, ...values, ...humps), limits);
  const step = niceStep((high - low || 1) / 5);
  const max = high > low ? Math.ceil(high / step - 1e-9) * step : low + 1;
  return {
    times: timesOf(curves.flat()),
    values: { min: Math.floor(low / step + 1e-9) * step, max },
  };
}

/** The times that a key can have without passing its neighbours. */
export function roomOf(
  keys: readonly (readonly [number, ...unknown[]])[],
  index: number,
  outer: Limits,
): Limits {
  return { min: keys[index - 1]?.[0] ?? outer.min, max: keys[index + 1]?.[0] ?? outer.max };
}

export function withSlopes([time, value]: CurveKey, slopeIn: number, slopeOut: number): CurveKey {
  return [time, value, roundFor(slopeIn, 1e-3), roundFor(slopeOut, 1e-3)];
}

/** Level at the ends, and at peaks so that it does not overshoot them. */
export function smoothed(curve: Curve, index: number): Curve {
  const [time = 0, value = 0] = curve[index] ?? [];
  const straight = curve.with(index, [time, value]);
  const [before, after] = [slopeAt(straight, index, 'in'), slopeAt(straight, index, 'out')];
  const slope = before * after > 0 ? (2 * before * after) / (before + after) : 0;
  return curve.with(index, withSlopes([time, value], slope, slope));
}

/** Each runs between 0 and 1. */
export const curveShapes: Record<string, Curve> = {
  Level: [
    [0, 1],
    [1, 1],
  ],
  Rise: [
    [0, 0],
    [1, 1],
  ],
  Fall: [
    [0, 1],
    [1, 0],
  ],
  'Quick rise': [
    [0, 0, 3, 3],
    [1, 1, 0, 0],
  ],
  'Quick fall': [
    [0, 1, -3, -3],
    [1, 0, 0, 0],
  ],
  'Late fall': [
    [0.6, 1, 0, 0],
    [1, 0, 0, 0],
  ],
  Swell: [
    [0, 0, 4, 4],
    [0.5, 1, 0, 0],
    [1, 0, -4, -4],
  ],
  Flash: [
    [0, 0],
    [0.1, 1, 0, 0],
    [1, 0, 0, 0],
  ],
};

export function scaledCurve(curve: Curve, factor: number, limits: Limits): Curve {
  return curve.map(([time, value, ...slopes]) => [
    time,
    clamp(value * factor, limits),
    ...slopes.map((slope) => roundFor(slope * factor, 1e-6)),
  ]);
}
