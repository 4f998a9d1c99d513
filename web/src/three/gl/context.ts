// WebGL as three.js has it. All that three.js keeps track of is changed through its `state`.
import type { WebGLRenderer } from 'three';

export interface Context {
  renderer: WebGLRenderer;
  gl: WebGL2RenderingContext;
  /** three.js makes a new one when a lost context comes back. */
  state: WebGLRenderer['state'];
}

/** The texture units of the shaders' samplers. A shader's own follow the last. */
export const UNITS = { fv_table: 0, fv_depth: 1, fv_backdrop: 2, fv_texture: 3 };
export const FIRST_OWN_UNIT = 4;

/** The last two uniform binding points that WebGL 2 is sure to have. three.js starts from 0. */
export const BLOCKS = { fv_view_block: 22, fv_batch_block: 23 };

export function bindTexture({ gl, state }: Context, unit: number, texture: WebGLTexture): void {
  state.activeTexture(gl.TEXTURE0 + unit);
  state.bindTexture(gl.TEXTURE_2D, texture, gl.TEXTURE0 + unit);
}

/** Binds it, for pixels that are to be taken just as they are. */
export function bindForUpload(context: Context, unit: number, texture: WebGLTexture): void {
  const { gl, state } = context;
  bindTexture(context, unit, texture);
  state.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
  state.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
  state.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
  state.pixelStorei(gl.UNPACK_ALIGNMENT, 4);
}

/** Runs `work` with a framebuffer bound to draw to, or to read from, and then puts three.js's back. */
export function withFramebuffers(
  { gl, state }: Context,
  { read, draw }: { read: WebGLFramebuffer | null; draw: WebGLFramebuffer | null },
  work: () => void,
): void {
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, read);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, draw);
  try {
    work();
  } finally {
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, state.getBoundFramebuffer(gl.READ_FRAMEBUFFER));
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, state.getBoundFramebuffer(gl.DRAW_FRAMEBUFFER));
  }
}
