import * as c from './generated/c.js';
import { checkLength, type MatrixLike, type Vec3Like } from './math.js';
import * as m from './wasm/memory.js';

/** The viewpoint that a list is made for. */
export interface Camera {
  /** From positions less `origin`, to looking down -z. */
  view: MatrixLike;
  projection: MatrixLike;
  /** Draw data is measured from here. Put it near the eye to keep precision in a large world. */
  origin?: Vec3Like;
  /** `minus_one_to_one` as in WebGL, unless it is given. */
  depthRange?: c.DepthRange;
  /** The view's +y points down the screen; sprites stay upright. */
  yDown?: boolean;
  /** Leaves out emitters whose bounds are out of view. True, unless it is given. */
  cull?: boolean;
  /** Draws instances whose layers share a bit with it. Every bit, unless it is given. */
  layerMask?: number;
}

export interface LookAtOptions {
  eye: Vec3Like;
  target?: Vec3Like;
  up?: Vec3Like;
  /** Vertical, in degrees. 50. */
  fov?: number;
  /** Makes it orthographic, and this many units tall. */
  height?: number;
  /** Width over height. 1. */
  aspect?: number;
  near?: number;
  far?: number;
}

/** A camera for programs that have none of their own. */
export function lookAt(options: LookAtOptions): Camera {
  const { eye, target = [0, 0, 0], up = [0, 1, 0], fov = 50, height } = options;
  const { aspect = 1, near = 0.1, far = 1000 } = options;
  return m.scoped(() => {
    const camera = m.putStruct(c.fv_camera, c.fv_default_camera());
    c.fv_camera_look_at(camera, eye, target, up);
    if (height === undefined) {
      c.fv_camera_perspective(camera, fov, aspect, near, far);
    } else {
      c.fv_camera_orthographic(camera, height, aspect, near, far);
    }
    return c.fv_camera.read(camera);
  });
}

/** @internal */
export function toCamera(camera: Camera | undefined): c.CameraInput | null {
  if (!camera) {
    return null;
  }
  const { view, projection, origin, depthRange, yDown, cull = true, layerMask = ~0 } = camera;
  checkLength("a camera's view", view, 16);
  checkLength("a camera's projection", projection, 16);
  return { view, projection, origin, depthRange, yDown, cull, layerMask };
}
