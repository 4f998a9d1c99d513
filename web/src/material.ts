import { FavillaError } from './error.js';
import * as c from './generated/c.js';
import * as m from './wasm/memory.js';

type Lists = 'channels' | 'textures' | 'uniforms' | 'paletteNames' | 'parameterNames';
type Counts = `${'channel' | 'texture' | 'uniform' | 'palette' | 'parameter'}Count`;

/** What a renderer is told about an emitter or a kind of decal: the C library's `fv_material`. */
export interface Material extends Omit<c.Material, Lists | Counts | 'compiled'> {
  channels: c.Channel[];
  textures: c.NamedTexture[];
  paletteNames: string[];
  parameterNames: string[];
  /** @internal */
  readonly address: number;
}

/** @internal `isCurrent` says whether the effect or the list that holds it is unchanged. */
export function readMaterial(address: number, isCurrent: () => boolean): Material {
  const material = c.fv_material.read(address);
  return {
    ...material,
    get address() {
      if (!isCurrent()) {
        throw new FavillaError(
          'invalid',
          'this material is of an effect or a list that has changed',
        );
      }
      return address;
    },
    channels: m.getStructs(c.fv_channel, material.channels, material.channelCount),
    textures: m.getStructs(c.fv_named_texture, material.textures, material.textureCount),
    paletteNames: m.getStrings(material.paletteNames, material.paletteCount),
    parameterNames: m.getStrings(material.parameterNames, material.parameterCount),
  };
}
