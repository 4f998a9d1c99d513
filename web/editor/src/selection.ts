// The part of the effect that is selected.
import { asObject, valueAt, type JsonObject, type Place } from './document/json.ts';
import { emitterName } from './document/project.ts';
import { currentEffect, useProject } from './document/store.ts';
import { useView } from './view.ts';

export interface Selection {
  /** Of an emitter or a kind of decal, or [] for the effect itself. */
  place: Place;
  value: JsonObject;
  name: string;
}

/** An undo can take the selected part away, which leaves the effect itself selected. */
export function findSelection(effect: JsonObject, place: Place): Selection {
  const [, step] = place;
  const value = valueAt(effect, place);
  if (step === undefined || value === undefined) return { place: [], value: effect, name: '' };
  const name = typeof step === 'number' ? emitterName(value, step) : step;
  return { place, value: asObject(value), name };
}

export function currentSelection(): Selection {
  return findSelection(currentEffect(), useView.getState().selection);
}

export function useSelection(): Selection {
  const place = useView((view) => view.selection);
  return findSelection(useProject().effect, place);
}
