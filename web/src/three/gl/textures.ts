import type { Texture } from 'three';
import * as builtins from '../../builtins.js';
import { FavillaError } from '../../error.js';
import type { Assets } from '../assets.js';
import { bindForUpload, type Context, UNITS, withFramebuffers } from './context.js';

/** A material's own texture is colour. A shader's further ones are read as they are stored. */
export type Use = 'color' | 'premultiplied' | 'data';

export interface Sampled {
  texture: WebGLTexture;
  sampler: WebGLSampler | null;
}

/** Pixels that are converted at a time, which bounds what the module's memory grows by. */
const STRIP_PIXELS = 1 << 16;

export class Textures {
  readonly #builtins = new Map<builtins.BuiltinTexture, WebGLTexture>();
  readonly #files = new Map<string, { image: ImageBitmap; texture: WebGLTexture }>();
  readonly #samplers = new Map<number, WebGLSampler>();

  constructor(
    private readonly context: Context,
    private readonly assets: Assets,
  ) {
    // Mipmaps of half floats need one of these.
    context.gl.getExtension('EXT_color_buffer_float');
    context.gl.getExtension('EXT_color_buffer_half_float');
  }

  sampler(isNearest: boolean, repeats: boolean): WebGLSampler {
    const { gl } = this.context;
    const key = 2 * Number(isNearest) + Number(repeats);
    let sampler = this.#samplers.get(key);
    if (!sampler) {
      this.#samplers.set(key, (sampler = gl.createSampler()));
      const shrink = isNearest ? gl.NEAREST : gl.LINEAR_MIPMAP_LINEAR;
      gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, shrink);
      gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, isNearest ? gl.NEAREST : gl.LINEAR);
      gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_S, repeats ? gl.REPEAT : gl.CLAMP_TO_EDGE);
      gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_T, repeats ? gl.REPEAT : gl.CLAMP_TO_EDGE);
    }
    return sampler;
  }

  builtin(name: builtins.BuiltinTexture): WebGLTexture {
    const { gl } = this.context;
    let texture = this.#builtins.get(name);
    if (!texture) {
      const size = name === 'none' ? 1 : builtins.BUILTIN_TEXTURE_SIZE;
      const pixels = builtins.builtinTexturePixels(name);
      this.#builtins.set(name, (texture = this.#create()));
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA16F, size, size, 0, gl.RGBA, gl.FLOAT, pixels);
      gl.generateMipmap(gl.TEXTURE_2D);
    }
    return texture;
  }

  /** Undefined until it has loaded. */
  file(path: string, use: Use): WebGLTexture | undefined {
    const image = this.assets.images.find(path);
    const key = `${use} ${path}`;
    const known = this.#files.get(key);
    if (!image || known?.image === image) {
      return known?.texture;
    }
    const texture = this.#upload(path, image, use);
    this.context.gl.deleteTexture(known?.texture ?? null);
    this.#files.set(key, { image, texture });
    return texture;
  }

  /** One of three.js's, with its own filtering. Undefined until it has an image. */
  lent(texture: Texture): WebGLTexture | undefined {
    const { renderer } = this.context;
    renderer.initTexture(texture);
    return (renderer.properties.get(texture) as { __webglTexture?: WebGLTexture }).__webglTexture;
  }

  dispose(): void {
    const { gl } = this.context;
    this.#builtins.forEach((texture) => gl.deleteTexture(texture));
    this.#files.forEach(({ texture }) => gl.deleteTexture(texture));
    this.#samplers.forEach((sampler) => gl.deleteSampler(sampler));
  }

  #create(): WebGLTexture {
    const texture = this.context.gl.createTexture();
    bindForUpload(this.context, UNITS.fv_texture, texture);
    return texture;
  }

  #upload(file: string, image: ImageBitmap, use: Use): WebGLTexture {
    const { gl, renderer } = this.context;
    const limit = renderer.capabilities.maxTextureSize;
    if (Math.max(image.width, image.height) > limit) {
      const size = `${image.width} by ${image.height}`;
      const reason = `the texture is ${size} pixels; this browser takes up to ${limit} a side`;
      throw new FavillaError('limit', reason, { file });
    }
    let texture = this.#create();
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
    if (use !== 'data') {
      const stored = texture;
      texture = this.#toLinear(stored, image, use === 'premultiplied');
      gl.deleteTexture(stored);
    }
    gl.generateMipmap(gl.TEXTURE_2D);
    return texture;
  }

  /** The bytes come by way of a texture, since a canvas would multiply them by alpha in 8 bits. */
  #toLinear(stored: WebGLTexture, size: ImageBitmap, isPremultiplied: boolean): WebGLTexture {
    const { gl } = this.context;
    const { width, height } = size;
    const texture = this.#create();
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA16F, width, height, 0, gl.RGBA, gl.FLOAT, null);
    const read = gl.createFramebuffer();
    withFramebuffers(this.context, { read, draw: null }, () => {
      gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, stored, 0);
      const stripRows = Math.ceil(STRIP_PIXELS / width);
      for (let y = 0; y < height; y += stripRows) {
        const rows = Math.min(stripRows, height - y);
        const bytes = new Uint8Array(4 * width * rows);
        gl.readPixels(0, y, width, rows, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
        const pixels = builtins.linearPixels(bytes, isPremultiplied);
        gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, y, width, rows, gl.RGBA, gl.FLOAT, pixels);
      }
    });
    gl.deleteFramebuffer(read);
    return texture;
  }
}
