// The ramps in an effect's palette slots.
import { Palette, resolvePath } from 'favilla';
import { isObject, valueAt, type Json } from './json.ts';
import { layOut } from './layout.ts';
import { consume, encode, type Bytes, type Project } from './project.ts';
import { rampFrom, type Ramp } from './values.ts';

const rampsOfFiles = new WeakMap<Bytes, Ramp>();

function rampOfKeys(palette: Json | undefined): Ramp {
  return isObject(palette) ? rampFrom(palette.palette, palette.blend) : rampFrom(palette, 'linear');
}

/** Throws the library's error if it is not a palette. */
export function rampOfFile(path: string, bytes: Bytes): Ramp {
  const ramp =
    rampsOfFiles.get(bytes) ??
    consume(Palette.parse(bytes, { path }), (palette) => rampOfKeys(palette.toJSON()));
  rampsOfFiles.set(bytes, ramp);
  return ramp;
}

export function rampOfSlot({ path, effect, files }: Project, slot: string): Ramp {
  const palette = valueAt(effect, ['palettes', slot]);
  if (typeof palette !== 'string') return rampOfKeys(palette);
  const file = resolvePath(path, palette);
  return rampOfFile(file, files.get(file) ?? new Uint8Array());
}

export function slotOfRamp({ keys, blend }: Ramp): Json {
  return { palette: keys, blend };
}

export function paletteFile({ keys, blend }: Ramp): Bytes {
  const palette = Palette.from({ favilla: 1, palette: keys, blend });
  return encode(layOut(consume(palette, () => palette.toJSON())));
}
