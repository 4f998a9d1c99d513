import { FavillaError } from './error.js';
import * as c from './generated/c.js';
import { isArray, written } from './wasm/memory.js';

export type Vec3 = c.Vec3;
export type Quat = c.Quat;

/** `[x, y, z]`, or anything with those members, such as a `THREE.Vector3`. */
export type Vec3Like = c.Vec3Input;
export type QuatLike = c.QuatInput;

/** Linear `[r, g, b]` or `[r, g, b, a]`, `{ r, g, b }`, or sRGB as `"#rrggbb"`. */
export type ColorLike =
  | string
  | readonly number[]
  | { readonly r: number; readonly g: number; readonly b: number; readonly a?: number };

/** Scales, then rotates, then moves. What is left out does nothing. */
export interface Transform {
  position?: Vec3Like;
  rotation?: QuatLike;
  scale?: Vec3Like | number;
}

/** Sixteen numbers, column by column, as in `THREE.Matrix4.elements`. */
export type MatrixLike = ArrayLike<number>;

export interface Bounds {
  min: Vec3;
  max: Vec3;
}

/** Turns about x, then y, then z, by degrees. */
export function quatFromEuler(degrees: Vec3Like): Quat {
  return c.fv_quat_from_euler(degrees);
}

const ZERO: Vec3Like = { x: 0, y: 0, z: 0 };
const NO_TURN: QuatLike = { x: 0, y: 0, z: 0, w: 1 };

/** @internal */
export function toTransform({ position, rotation, scale = 1 }: Transform): c.TransformInput {
  return {
    position: position ?? ZERO,
    rotation: rotation ?? NO_TURN,
    scale: typeof scale === 'number' ? { x: scale, y: scale, z: scale } : scale,
  };
}

/** @internal */
export function toMatrix(e: MatrixLike): c.MatrixInput {
  checkLength('a matrix', e, 16);
  return {
    x: { x: e[0], y: e[1], z: e[2] },
    y: { x: e[4], y: e[5], z: e[6] },
    z: { x: e[8], y: e[9], z: e[10] },
    position: { x: e[12], y: e[13], z: e[14] },
  };
}

/** @internal */
export function fromMatrix({ x, y, z, position: p }: c.Matrix): number[] {
  return [x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, p.x, p.y, p.z, 1];
}

/** @internal */
export function fromBounds(bounds: c.Bounds): Bounds | null {
  return bounds.min.x > bounds.max.x ? null : bounds;
}

/** @internal */
export function toRgba(color: ColorLike): c.Rgba {
  if (typeof color === 'string') {
    const parsed = written(c.fv_rgba, (at) => c.fv_rgba_from_hex(color, at));
    if (!parsed) {
      throw new FavillaError('invalid', `a colour must be like "#ff8800", not "${color}"`);
    }
    return parsed;
  }
  const [r, g, b, a = 1] = isArray(color) ? color : [color.r, color.g, color.b, color.a];
  return { r, g, b, a };
}

/** @internal C cannot tell how long an array is. */
export function checkLength(name: string, array: ArrayLike<unknown>, length: number): void {
  if (array.length !== length) {
    throw new FavillaError('invalid', `${name} must have ${length} items, not ${array.length}`);
  }
}

/** @internal */
export function toFloats(numbers: ArrayLike<number>): Float32Array {
  return numbers instanceof Float32Array ? numbers : Float32Array.from(numbers);
}

/** @internal As a spread of the two, but a member that is undefined keeps its default. */
export function withDefaults<Input extends object>(defaults: Input, given: Input): Input {
  const result = { ...defaults };
  for (const key in given) {
    result[key] = given[key] ?? defaults[key];
  }
  return result;
}
