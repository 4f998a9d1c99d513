// The keys that work anywhere in the editor.
import { redo, undo, useStore } from './document/store.ts';
import { copySelection, paste } from './files/clipboard.ts';
import { chooseFiles } from './files/open.ts';
import { save } from './files/save.ts';
import { ask, attempt } from './notices.ts';
import { duplicatePart } from './panels/Outline.tsx';
import { stepFrames, togglePlaying, useTransport } from './preview/transport.ts';
import { currentSelection } from './selection.ts';
import { chooseTool, restage, toggleEmitter } from './view.ts';

interface Shortcut {
  /** Cmd does for Ctrl. */
  keys: string[];
  does: string;
  run: () => void;
  /** It also works while the keyboard is in text. */
  isEverywhere?: boolean;
}

function toggleSelected(list: 'muted' | 'soloed'): void {
  const { place, name } = currentSelection();
  if (place[0] === 'emitters') toggleEmitter(list, name);
}

const shortcuts: Shortcut[] = [
  { keys: ['Ctrl+Z'], does: 'Undo', run: undo, isEverywhere: true },
  { keys: ['Ctrl+Shift+Z', 'Ctrl+Y'], does: 'Redo', run: redo, isEverywhere: true },
  { keys: ['Ctrl+S'], does: 'Save', run: () => attempt(save()), isEverywhere: true },
  { keys: ['Ctrl+O'], does: 'Open', run: () => attempt(chooseFiles()), isEverywhere: true },
  {
    keys: ['Ctrl+D'],
    does: 'Duplicate what is selected',
    run: () => duplicatePart(currentSelection().place),
  },
  { keys: ['Ctrl+C'], does: 'Copy it', run: () => attempt(copySelection()) },
  { keys: ['Ctrl+V'], does: 'Paste, in any effect', run: () => attempt(paste()) },
  { keys: ['S'], does: 'Solo the emitter', run: () => toggleSelected('soloed') },
  { keys: ['M'], does: 'Mute the emitter', run: () => toggleSelected('muted') },
  { keys: ['Space'], does: 'Play or pause', run: togglePlaying },
  { keys: ['Home'], does: 'Restart', run: () => useTransport.setState({ frame: 0 }) },
  { keys: [','], does: 'Previous frame', run: () => stepFrames(-1) },
  { keys: ['.'], does: 'Next frame', run: () => stepFrames(1) },
  { keys: ['F'], does: 'Frame the effect', run: () => restage({ camera: undefined }) },
  { keys: ['Q'], does: 'Orbit', run: () => chooseTool('orbit') },
  { keys: ['W'], does: 'Move the effect', run: () => chooseTool('move') },
  { keys: ['E'], does: 'Turn the effect', run: () => chooseTool('turn') },
  { keys: ['R'], does: 'Shoot at the model', run: () => chooseTool('shoot') },
  { keys: ['/'], does: 'Find a field', run: () => document.getElementById('find-field')?.focus() },
  { keys: ['?'], does: 'This list', run: showShortcuts },
];

const gestures = [
  'Outline: Up, Down\tSelect; with Alt, reorder',
  'Outline: F2, Delete\tRename, delete',
  'Drag a number\tShift is faster, and Alt finer',
  'Drag a key\tShift keeps to one axis; arrows move it too',
  'Drag a slope\tAlt parts it from the other',
  'Double-click a curve\tAdd a key',
  'Code: Escape, Tab\tLeave the code',
];

export function showShortcuts(): void {
  const items = [...shortcuts.map(({ keys, does }) => `${keys.join(', ')}\t${does}`), ...gestures];
  void ask({ title: 'Keyboard and mouse', text: '', items, answers: [] });
}

function nameOfKey({ key, code, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  // Layouts with other alphabets still have their shortcuts on the keys of the Latin letters.
  const isForeign = /^[^\0-\x7f]$/u.test(key) && code.startsWith('Key');
  const name = (isForeign ? code.slice('Key'.length) : key).replace(' ', 'Space');
  const isLetter = /^[a-z]$/i.test(name);
  return `${ctrlKey || metaKey ? 'Ctrl+' : ''}${shiftKey && isLetter ? 'Shift+' : ''}${isLetter ? name.toUpperCase() : name}`;
}

/** A button that was clicked keeps the focus, but has no claim on the space bar. */
let isFocusByPointer = false;

function targetNeedsKey(target: Element, name: string, shortcut: Shortcut): boolean {
  if (target.closest('.dialog')) return true;
  // What is half typed in a box has the box's own undo.
  if (shortcut.isEverywhere) return shortcut.run === undo && target.matches('[data-typing]');
  if (name === 'Ctrl+C' && getSelection()?.type === 'Range') return true;
  if (name === 'Space' && !isFocusByPointer && target.matches('button, input')) return true;
  return target.closest('input:not([type=checkbox]), select, .cm-editor, .menu') !== null;
}

export function listenForShortcuts(): void {
  addEventListener('pointerdown', () => (isFocusByPointer = true), true);
  addEventListener('keydown', (event) => {
    isFocusByPointer &&= event.key !== 'Tab';
    const name = nameOfKey(event);
    const shortcut = shortcuts.find(({ keys }) => keys.includes(name));
    const target = event.target as HTMLElement;
    if (!shortcut || event.altKey || event.defaultPrevented || !useStore.getState().work) return;
    if (targetNeedsKey(target, name, shortcut)) return;
    event.preventDefault();
    // Saving takes in what is still being typed.
    if (target.matches('[data-typing]')) target.blur();
    shortcut.run();
  });
}
