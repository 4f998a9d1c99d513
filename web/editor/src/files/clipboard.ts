// Copying an emitter or a kind of decal. The browser's storage holds it, so any tab can paste it.
import { get, set } from 'idb-keyval';
import { storage } from '../document/drafts.ts';
import type { Place } from '../document/json.ts';
import type { Project } from '../document/project.ts';
import { currentWork, edit } from '../document/store.ts';
import { showNews } from '../notices.ts';
import { currentSelection } from '../selection.ts';
import { select } from '../view.ts';
import { transplant } from './transplant.ts';

const KEY = 'clipboard';

interface Copied {
  project: Project;
  place: Place;
}

export async function copySelection(): Promise<void> {
  const { place, name } = currentSelection();
  if (place.length === 0) return;
  await set(KEY, { project: currentWork().project, place } satisfies Copied, storage);
  showNews(`Copied ${name}. Paste it into any effect.`);
}

export async function paste(): Promise<void> {
  const copied = await get<Copied>(KEY, storage);
  if (!copied) throw new Error('First copy an emitter or a kind of decal, from any effect.');
  const { effect, files, place } = transplant(copied.project, copied.place, currentWork().project);
  if (edit({ effect, files })) select(place);
}
