// Small pictures of textures, as addresses for `<img>`.
import { BUILTIN_TEXTURE_SIZE, builtinTexturePixels, type BuiltinTexture } from 'favilla';
import type { Bytes } from '../document/project.ts';

const ofBuiltins = new Map<string, string>();
const ofFiles = new WeakMap<Bytes, string>();
const addresses = new FinalizationRegistry((address: string) => URL.revokeObjectURL(address));

function drawBuiltin(name: BuiltinTexture): string {
  const size = BUILTIN_TEXTURE_SIZE;
  // They are shown as they would be added to black.
  const encoded = (part: number, i: number): number =>
    i % 4 === 3 ? 255 : 255 * part ** (1 / 2.2);
  const pixels = Uint8ClampedArray.from(builtinTexturePixels(name), encoded);
  const canvas = Object.assign(document.createElement('canvas'), { width: size, height: size });
  canvas
    .getContext('2d', { willReadFrequently: true })
    ?.putImageData(new ImageData(pixels, size), 0, 0);
  return canvas.toDataURL();
}

/** Takes a name such as `builtin:soft`. */
export function builtinThumbnail(name: string): string {
  const address =
    ofBuiltins.get(name) ?? drawBuiltin(name.replace('builtin:', '') as BuiltinTexture);
  ofBuiltins.set(name, address);
  return address;
}

export function fileThumbnail(bytes: Bytes): string {
  let address = ofFiles.get(bytes);
  if (address === undefined) {
    address = URL.createObjectURL(new Blob([bytes]));
    ofFiles.set(bytes, address);
    addresses.register(bytes, address);
  }
  return address;
}
