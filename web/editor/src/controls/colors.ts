// Colours as a picker and a style sheet need them.
import { Color as LinearColor } from 'three';
import type { Color, Ramp } from '../document/values.ts';
import { timesOf } from './curves.ts';
import { roundFor } from './numbers.ts';

/** A colour that may be brighter than white, as one that is not and a factor of at least 1. */
export interface PickedColor {
  /** "#rrggbbaa" */
  hex: string;
  intensity: number;
}

function alphaOf(color: Color): number {
  return typeof color === 'string' ? parseInt(color.slice(7) || 'ff', 16) / 255 : (color[3] ?? 1);
}

function lightOf(color: Color): LinearColor {
  return typeof color === 'string'
    ? new LinearColor(color.slice(0, 7))
    : new LinearColor().fromArray(color);
}

function hexOf(light: LinearColor, alpha: number): string {
  return `#${light.getHexString()}${Math.round(alpha * 255)
    .toString(16)
    .padStart(2, '0')}`;
}

export function toPicked(color: Color, leastIntensity = 1): PickedColor {
  const light = lightOf(color);
  const intensity = Math.max(leastIntensity, light.r, light.g, light.b);
  return { hex: hexOf(light.multiplyScalar(1 / intensity), alphaOf(color)), intensity };
}

export function toLinear(color: Color): number[] {
  return [...lightOf(color).toArray(), alphaOf(color)].map((part) => roundFor(part, 1e-5));
}

export function fromPicked({ hex, intensity }: PickedColor): Color {
  if (intensity === 1) return hex;
  return toLinear([...lightOf(hex).multiplyScalar(intensity).toArray(), alphaOf(hex)]);
}

export function opaqueHex(color: Color): string {
  return toPicked(color).hex.slice(0, 7);
}

/** A first colour for a key that is added between two. */
export function between(from: Color, to: Color, share: number): Color {
  const alpha = alphaOf(from) + (alphaOf(to) - alphaOf(from)) * share;
  const light = lightOf(from).lerp(lightOf(to), share);
  return fromPicked(toPicked([...light.toArray(), alpha]));
}

function cssGradient({ keys }: Ramp, space: string, paint: (color: Color) => string): string {
  const { min, max } = timesOf(keys);
  const stops = keys.map(
    ([time, color]) => `${paint(color)} ${(100 * (time - min)) / (max - min)}%`,
  );
  return `linear-gradient(to right in ${space}, ${[stops[0], ...stops].join(', ')})`;
}

/** A CSS background: the colours, over a strip that shows any alpha from black to white. */
export function rampBackground(ramp: Ramp): string {
  const colors = cssGradient(ramp, ramp.blend === 'linear' ? 'srgb-linear' : ramp.blend, opaqueHex);
  if (ramp.keys.every(([, color]) => alphaOf(color) === 1)) return colors;
  const alphas = cssGradient(ramp, 'srgb', (color) => `hsl(0 0% ${100 * alphaOf(color)}%)`);
  return `${alphas} bottom / 100% 25% no-repeat, ${colors}`;
}
