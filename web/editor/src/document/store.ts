// The project that is open, and its history.
import { create } from 'zustand';
import { heldInput } from '../controls/held.ts';
import { clearProblem, showProblem } from '../notices.ts';
import { resetView } from '../view.ts';
import { describePlace, withValue, type Json, type JsonObject, type Place } from './json.ts';
import {
  isSameProject,
  messageOf,
  projectFromEffect,
  type Files,
  type Project,
} from './project.ts';

const MOST_UNDO_STEPS = 200;
const TYPING_PAUSE_MS = 800;

export interface Folder {
  readonly handle: FileSystemDirectoryHandle;
  /** Its files as they were last read or written, to tell whose change any difference is. */
  readonly known: Files;
}

export interface Work {
  /** Names its copy in the browser's storage. */
  readonly id: string;
  readonly project: Project;
  readonly past: readonly Project[];
  readonly future: readonly Project[];
  /** As it was opened or last saved. */
  readonly saved: Project;
  /** The folder on disk that it was opened from or last saved to. */
  readonly folder?: Folder;
  /** The library effect that it began as. */
  readonly origin?: string;
}

export function isSaved({ project, saved }: Work): boolean {
  return isSameProject(project, saved);
}

export const useStore = create<{ work?: Work }>(() => ({}));

function opened(work: Work | undefined): Work {
  if (!work) throw new Error('No effect is open.');
  return work;
}

export function currentWork(): Work {
  return opened(useStore.getState().work);
}

export function useWork<Part>(select: (work: Work) => Part): Part {
  return useStore((state) => select(opened(state.work)));
}

export function useProject(): Project {
  return useWork((work) => work.project);
}

export function updateWork(changes: Partial<Work>): void {
  useStore.setState({ work: { ...currentWork(), ...changes } });
}

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join('-');
}

export function startWork(project: Project, source: Pick<Work, 'folder' | 'origin'> = {}): void {
  resetView();
  useStore.setState({
    work: { id: newId(), project, past: [], future: [], saved: project, ...source },
  });
}

let lastEdit: { project: Project; run: string | undefined; time: number } | undefined;

/** Edits in a row with the same `run` are one step to undo, if none is over `pause` ms late. */
export function commit(project: Project, run?: string, pause = Infinity): void {
  const work = currentWork();
  if (isSameProject(project, work.project)) return;
  const time = performance.now();
  const continues =
    run !== undefined &&
    lastEdit?.run === run &&
    lastEdit.project === work.project &&
    time - lastEdit.time < pause;
  const past = continues ? work.past : [...work.past, work.project].slice(-MOST_UNDO_STEPS);
  lastEdit = { project, run, time };
  updateWork({ project, past, future: [] });
}

export function commitTyping(project: Project, path: string): void {
  commit(project, `typing ${path}`, TYPING_PAUSE_MS);
}

export function undo(): void {
  const { project, past, future } = currentWork();
  const previous = past.at(-1);
  if (!previous) return;
  updateWork({ project: previous, past: past.slice(0, -1), future: [project, ...future] });
}

export function redo(): void {
  const { project, past, future } = currentWork();
  const [next, ...rest] = future;
  if (next) updateWork({ project: next, past: [...past, project], future: rest });
}

export interface Edit {
  effect?: JsonObject;
  files?: Files;
  /** What is being changed. All that one drag does to it is one step to undo. */
  subject?: string;
}

/** Applies an edit if the library takes the result. Otherwise says why not, and returns false. */
export function edit({ effect, files, subject }: Edit): boolean {
  const { project } = currentWork();
  try {
    if (project.problem !== undefined) {
      throw new Error('The JSON has a mistake. Put it right or undo it first.');
    }
    const edited = projectFromEffect(
      project.path,
      effect ?? project.effect,
      files ?? project.files,
    );
    const held = heldInput();
    const run = held !== undefined && subject !== undefined ? `${held} ${subject}` : undefined;
    commit(effect ? edited : { ...project, files: edited.files }, run);
    clearProblem();
    return true;
  } catch (error) {
    showProblem(messageOf(error).replace(`${project.path}: `, ''));
    return false;
  }
}

export function currentEffect(): JsonObject {
  return currentWork().project.effect;
}

/** `undefined` resets a field or removes an item. */
export function setValue(place: Place, value: Json | undefined, files?: Files): boolean {
  return edit({
    effect: withValue(currentEffect(), place, value),
    files,
    subject: describePlace(place),
  });
}
