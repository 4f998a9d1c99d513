// How the work is being looked at. None of it is saved in the effect or undone, and a tab keeps
// it through a reload.
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { Place } from './document/json.ts';

export type Vector = readonly [number, number, number];
export type Dock = 'timeline' | 'shader' | 'json' | 'files';
export type Motion = 'still' | 'circle' | 'eight' | 'shuttle' | 'swing';
export type Prop = 'none' | 'range' | 'mannequin' | 'own';
export type Tool = 'orbit' | 'move' | 'turn' | 'shoot';

/** What surrounds the effect in the preview. It is first chosen to suit the effect. */
export interface Staging {
  position: Vector;
  /** In degrees, as in a scene. */
  rotation: Vector;
  motion: Motion;
  prop: Prop;
  /** With none, the view frames what happens. */
  camera?: { position: Vector; target: Vector; fov: number };
}

interface View {
  /** An emitter, a kind of decal, or [] for the effect itself. */
  selection: Place;
  muted: readonly string[];
  soloed: readonly string[];
  /** Library palettes that each get a copy of the effect in the preview, for one slot. */
  compared: { slot: string; palettes: readonly string[] };
  /** The shader file that the user chose over the selection's own. */
  shader?: string;
  staging?: Staging;
  tool: Tool;
  /** What the shooting tool fires, if the user has chosen. */
  ammunition?: string;
  dock: Dock;
  backdrop: string;
  hasGrid: boolean;
  hasBloom: boolean;
  /** Shows where the selected emitter gives birth. */
  hasShape: boolean;
  /** The inspector's sections that have been opened or closed. */
  openSections: Readonly<Record<string, boolean>>;
}

const ofOneEffect = {
  selection: ['emitters', 0],
  muted: [],
  soloed: [],
  compared: { slot: '', palettes: [] },
  shader: undefined,
  staging: undefined,
  tool: 'orbit',
  ammunition: undefined,
} as const satisfies Partial<View>;

export const useView = create<View>()(
  persist(
    (): View => ({
      ...ofOneEffect,
      dock: 'timeline',
      backdrop: '#0d0f14',
      hasGrid: true,
      hasBloom: true,
      hasShape: false,
      openSections: {},
    }),
    { name: 'favilla-view', storage: createJSONStorage(() => sessionStorage) },
  ),
);

export function resetView(): void {
  useView.setState(ofOneEffect);
}

export function select(selection: Place): void {
  useView.setState({ selection, shader: undefined });
}

export function restage(changes: Partial<Staging>): void {
  useView.setState(({ staging }) => ({ staging: staging && { ...staging, ...changes } }));
}

export function toggled(names: readonly string[], name: string): string[] {
  return names.includes(name) ? names.filter((other) => other !== name) : [...names, name];
}

export function toggleEmitter(list: 'muted' | 'soloed', name: string): void {
  useView.setState((view) => ({ [list]: toggled(view[list], name) }));
}

export function followRename(from: string, to: string): void {
  const rename = (name: string): string => (name === from ? to : name);
  useView.setState(({ muted, soloed }) => ({
    muted: muted.map(rename),
    soloed: soloed.map(rename),
  }));
}

/** Those of `names` that solo and mute leave out of the preview. */
export function hiddenEmitters(
  names: readonly string[],
  { muted, soloed }: Pick<View, 'muted' | 'soloed'>,
): string[] {
  const hasSolo = names.some((name) => soloed.includes(name));
  return names.filter((name) => (hasSolo ? !soloed.includes(name) : muted.includes(name)));
}

/** Shooting brings out something to shoot at, if there is nothing. */
export function chooseTool(tool: Tool): void {
  useView.setState({ tool });
  if (tool === 'shoot' && useView.getState().staging?.prop === 'none') restage({ prop: 'range' });
}
