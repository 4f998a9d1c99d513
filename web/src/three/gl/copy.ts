// A copy of the framebuffer's depth or colour, for shaders to read while they draw to it.
import {
  FloatType,
  HalfFloatType,
  SRGBColorSpace,
  type Vector4,
  type WebGLRenderTarget,
} from 'three';
import { bindTexture, type Context, withFramebuffers } from './context.js';

/** A copy must have the format of its source, which WebGL does not tell. The likeliest is first. */
function depthFormats(gl: WebGL2RenderingContext, target: WebGLRenderTarget | null): GLenum[] {
  if (!(target ? target.depthBuffer : gl.getContextAttributes()?.depth)) {
    return [];
  }
  const isFloat = target?.depthTexture?.type === FloatType;
  const withStencil = isFloat ? gl.DEPTH32F_STENCIL8 : gl.DEPTH24_STENCIL8;
  const without = isFloat ? gl.DEPTH_COMPONENT32F : gl.DEPTH_COMPONENT24;
  const likely = target?.stencilBuffer === false ? [without, withStencil] : [withStencil, without];
  return [...likely, gl.DEPTH_COMPONENT32F, gl.DEPTH_COMPONENT16];
}

function colorFormats(gl: WebGL2RenderingContext, target: WebGLRenderTarget | null): GLenum[] {
  const { type, colorSpace } = target?.texture ?? {};
  const fixed = colorSpace === SRGBColorSpace ? gl.SRGB8_ALPHA8 : gl.RGBA8;
  const likely = type === FloatType ? gl.RGBA32F : type === HalfFloatType ? gl.RGBA16F : fixed;
  return [likely, gl.RGBA8, gl.RGB8, gl.RGBA16F, gl.R11F_G11F_B10F];
}

export class Copy {
  texture: WebGLTexture | null = null;
  #framebuffer: WebGLFramebuffer | null = null;
  #format = 0;
  #width = 0;
  #height = 0;
  /** The format that worked for each target or canvas, or 0 if none did. */
  readonly #formats = new WeakMap<object, GLenum>();

  constructor(
    private readonly context: Context,
    private readonly unit: number,
    private readonly isDepth: boolean,
  ) {}

  /** Copies the viewport, and leaves the copy bound to its unit. False if it cannot. */
  take(viewport: Vector4): boolean {
    const { gl, renderer } = this.context;
    const target = renderer.getRenderTarget();
    const source = target ?? gl.canvas;
    let format = this.#formats.get(source);
    if (format === undefined) {
      // Asking for errors stalls, so it is done once for each target.
      format = (this.isDepth ? depthFormats : colorFormats)(gl, target).find((candidate) => {
        gl.getError();
        this.#blit(candidate, viewport);
        return gl.getError() === gl.NO_ERROR;
      });
      this.#formats.set(source, format ?? 0);
    } else if (format !== 0) {
      this.#blit(format, viewport);
    }
    return Boolean(format);
  }

  dispose(): void {
    this.context.gl.deleteTexture(this.texture);
    this.context.gl.deleteFramebuffer(this.#framebuffer);
  }

  #blit(format: GLenum, { x, y, width, height }: Vector4): void {
    const { gl, state } = this.context;
    const box = [Math.max(x, 0), Math.max(y, 0), x + width, y + height] as const;
    if (format !== this.#format || this.#width < box[2] || this.#height < box[3]) {
      this.#makeRoom(format, box[2], box[3]);
    }
    const read = state.getBoundFramebuffer(gl.DRAW_FRAMEBUFFER);
    const bits = this.isDepth ? gl.DEPTH_BUFFER_BIT : gl.COLOR_BUFFER_BIT;
    withFramebuffers(this.context, { read, draw: this.#framebuffer }, () =>
      gl.blitFramebuffer(...box, ...box, bits, gl.NEAREST),
    );
    bindTexture(this.context, this.unit, this.texture as WebGLTexture);
  }

  /** It only grows, so that the viewports of a split screen share one texture. */
  #makeRoom(format: GLenum, width: number, height: number): void {
    const { gl } = this.context;
    this.dispose();
    const texture = (this.texture = gl.createTexture());
    this.#framebuffer = gl.createFramebuffer();
    this.#format = format;
    this.#width = Math.max(this.#width, width);
    this.#height = Math.max(this.#height, height);
    bindTexture(this.context, this.unit, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, format, this.#width, this.#height);
    const hasStencil = format === gl.DEPTH24_STENCIL8 || format === gl.DEPTH32F_STENCIL8;
    const depthPoint = hasStencil ? gl.DEPTH_STENCIL_ATTACHMENT : gl.DEPTH_ATTACHMENT;
    const point = this.isDepth ? depthPoint : gl.COLOR_ATTACHMENT0;
    withFramebuffers(this.context, { read: null, draw: this.#framebuffer }, () =>
      gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, point, gl.TEXTURE_2D, texture, 0),
    );
  }
}
