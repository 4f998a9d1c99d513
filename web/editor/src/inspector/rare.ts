// The fields of the long sections that few effects use. They wait under "more" until they are given.
import type { Slot } from './slot.ts';

const rareFields = new Map([
  [
    'shape',
    `height taper thickness surface normals colors sweep sweep_speed sweep_offset steps outward
     offset jitter rotation scale`,
  ],
  [
    'start',
    'flatness random_direction inherit_velocity scale rotation_x rotation_y spin_x spin_y flip',
  ],
  [
    'render',
    `region filter palette pivot rotation_order tilt align mirror_x mirror_y snap along offset
     near_fade screen_size margin`,
  ],
]);

export function isRare({ place, field }: Slot): boolean {
  const section = place.length === 4 ? String(place[2]) : '';
  return rareFields.get(section)?.split(/\s+/).includes(field.name) ?? false;
}
