// Keeps each piece of work in the browser's storage as it changes, so that nothing is lost to a
// reload, a crash or opening something else.
import { createStore, promisifyRequest } from 'idb-keyval';
import { showProblem } from '../notices.ts';
import { resetView } from '../view.ts';
import { fileKeysOf, storeFiles, withStoredFiles } from './draft-files.ts';
import { messageOf } from './project.ts';
import { isSaved, newId, updateWork, useStore, type Work } from './store.ts';

/** Each step holds the whole text, and all that are kept are written at each edit. */
const KEPT_UNDO_STEPS = 25;

export interface DraftSummary {
  id: string;
  path: string;
  origin?: string;
  isSaved: boolean;
  /** Of its last write, in ms since 1970. It also shows if another tab has written since. */
  time: number;
}

export const storage = createStore('favilla', 'editor');
const summaryKey = (id: string): string => `summary ${id}`;
const workKey = (id: string): string => `work ${id}`;

/** When the copy of each draft that this tab knows was written. */
const knownTimes = new Map<string, number | undefined>();
const queued = new Map<string, Work>();
let lastQueued: Work | undefined;
let isWriting = false;
let hasFailed = false;

export async function listDrafts(): Promise<DraftSummary[]> {
  const keys = IDBKeyRange.bound(summaryKey(''), summaryKey('~'));
  const all = await storage('readonly', (store) => promisifyRequest(store.getAll(keys)));
  return (all as DraftSummary[]).sort((a, b) => b.time - a.time);
}

export function deleteDraft(id: string): Promise<void> {
  return storage('readwrite', (store) => {
    [summaryKey(id), workKey(id), fileKeysOf(id)].forEach((key) => store.delete(key));
    return promisifyRequest(store.transaction);
  });
}

function readSummary(store: IDBObjectStore, id: string): Promise<DraftSummary | undefined> {
  return promisifyRequest(store.get(summaryKey(id))) as Promise<DraftSummary | undefined>;
}

function read(id: string): Promise<Work | undefined> {
  return storage('readonly', async (store) => {
    knownTimes.set(id, (await readSummary(store, id))?.time);
    const rest = (await promisifyRequest(store.get(workKey(id)))) as Work | undefined;
    return rest && withStoredFiles(store, rest);
  });
}

/** False if there is no such draft. */
export async function resumeDraft(id: string): Promise<boolean> {
  const work = await read(id);
  if (!work) return false;
  lastQueued = work;
  resetView();
  useStore.setState({ work });
  return true;
}

/** False, with nothing written, if another tab has written this draft since this one did. */
function write(work: Work): Promise<boolean> {
  const { id, origin, project } = work;
  const past = work.past.slice(-KEPT_UNDO_STEPS);
  const future = work.future.slice(0, KEPT_UNDO_STEPS);
  const summary = { id, origin, path: project.path, isSaved: isSaved(work), time: Date.now() };
  return storage('readwrite', async (store) => {
    const old = await readSummary(store, id);
    if (old && old.time !== knownTimes.get(id)) return false;
    store.put(summary satisfies DraftSummary, summaryKey(id));
    store.put(await storeFiles(store, { ...work, past, future }), workKey(id));
    await promisifyRequest(store.transaction);
    knownTimes.set(id, summary.time);
    return true;
  });
}

/** Two tabs that edit one draft end up with one each. */
function branchOff(work: Work): void {
  const id = newId();
  if (useStore.getState().work?.id === work.id) updateWork({ id });
  else queued.set(id, { ...work, id });
}

async function writeQueue(): Promise<void> {
  isWriting = true;
  for (const [id, work] of queued) {
    queued.delete(id);
    try {
      if (!(await write(work))) branchOff(work);
      hasFailed = false;
    } catch (error) {
      hasFailed = true;
      showProblem(`This browser cannot keep your work, so save it. ${messageOf(error)}`);
    }
  }
  isWriting = false;
}

/** A library effect that nobody has touched needs no copy. */
export function isDraft(work: Work): boolean {
  return work.origin === undefined || work.past.length + work.future.length > 0;
}

export function keepDrafts(): void {
  useStore.subscribe(({ work }) => {
    if (!work || work === lastQueued || !isDraft(work)) return;
    lastQueued = work;
    queued.set(work.id, work);
    if (!isWriting) void writeQueue();
  });
  addEventListener('beforeunload', (event) => {
    if (isWriting || hasFailed) event.preventDefault();
  });
}
