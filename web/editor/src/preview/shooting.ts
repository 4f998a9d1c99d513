// What the shooting tool can fire at the models.
import { Effect, type Ray } from 'favilla';
import type { Effects } from 'favilla/three';
import { Quaternion, Vector3 } from 'three';
import type { JsonObject } from '../document/json.ts';
import { namesIn } from '../document/project.ts';

const KIND = 'decal ';

/** Each one's value, and what to call it. */
export function ammunitionOf(effect: JsonObject): [string, string][] {
  return [
    ...namesIn(effect, 'decals').map((name): [string, string] => [KIND + name, `Decal ${name}`]),
    ['paint', 'Paint'],
    ['effect', 'The effect'],
  ];
}

export function chosenAmmunition(effect: JsonObject, wanted: string | undefined): string {
  const all = ammunitionOf(effect).map(([value]) => value);
  return all.find((value) => value === wanted) ?? all[0] ?? '';
}

let paint: Effect | undefined;

function paintEffect(): Effect {
  const splat = {
    size: { min: 0.25, max: 0.4 },
    rotation: { min: 0, max: 360 },
    color: '#ff8a3d',
    render: { texture: 'builtin:splat', lit: true },
  };
  return (paint ??= Effect.from({ favilla: 1, emitters: [], decals: { splat } }));
}

/** Does nothing if the ray misses, or an edit has since taken that kind of decal away. */
export function fire(
  effects: Effects,
  effect: Effect,
  ammunition: string,
  ray: Ray,
  seed: number,
): void {
  const hit = effects.castRay(ray);
  if (!hit) return;
  if (ammunition === 'effect') {
    const rotation = new Quaternion().setFromUnitVectors(
      new Vector3(0, 1, 0),
      new Vector3().copy(hit.normal),
    );
    effects.play(effect, { position: hit.point, rotation, seed });
    return;
  }
  const kind = ammunition.slice(KIND.length);
  if (ammunition !== 'paint' && !Object.hasOwn(effect.get('decals') as object, kind)) return;
  const source = ammunition === 'paint' ? { effect: paintEffect() } : { effect, kind };
  effects.stamp({ hit, material: effects.decalMaterial({ ...source, seed }) });
}
