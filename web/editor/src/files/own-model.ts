// The model that the user has brought to shoot at. It stays from one effect to the next.
import { get, set } from 'idb-keyval';
import { storage } from '../document/drafts.ts';
import { fileKinds, isKind } from '../document/paths.ts';
import { parseModel, type ModelFiles } from '../preview/props.ts';
import { restage, useView } from '../view.ts';
import { create } from 'zustand';
import { fetchNeeds, partsOfModel, type Shelf } from './gather.ts';
import { listFiles, looseShelfOf, pickFiles } from './sources.ts';

const KEY = 'model';

export const useOwnModel = create<{ model?: ModelFiles }>(() => ({}));

export async function recallOwnModel(): Promise<void> {
  useOwnModel.setState({ model: await get<ModelFiles>(KEY, storage) });
}

export async function takeModel(path: string, shelf: Shelf): Promise<void> {
  const needs = (files: ModelFiles['files']): string[] => [
    path,
    ...partsOfModel(path, files.get(path)),
  ];
  const files = await fetchNeeds(new Map(), shelf, needs);
  const missing = needs(files).filter((needed) => !files.has(needed));
  if (missing.length > 0)
    throw new Error(`${path} needs ${missing.join(', ')}. Bring them in together.`);
  const model = { path, files };
  await parseModel(model);
  useOwnModel.setState({ model });
  restage({ prop: 'own', camera: undefined });
  useView.setState({ tool: 'shoot' });
  await set(KEY, model, storage);
}

export async function chooseModel(): Promise<void> {
  const accept = [...fileKinds.mesh, '.bin', '.zip', ...fileKinds.texture].join();
  const listing = await listFiles(await pickFiles({ accept, multiple: true }));
  const path = [...listing.keys()].find((name) => isKind(name, 'mesh'));
  if (path !== undefined) await takeModel(path, looseShelfOf(listing));
  else if (listing.size > 0) throw new Error('A model must be a .glb, .gltf or .obj file.');
}
