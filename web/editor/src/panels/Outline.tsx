// The list of what is in the effect: itself, its emitters in the order drawn, and its decals.
import { schema } from 'favilla';
import {
  ClipboardPaste,
  Copy,
  CopyPlus,
  Eye,
  EyeOff,
  Plus,
  SlidersHorizontal,
  Stamp,
  Trash2,
} from 'lucide-react';
import {
  useState,
  type ComponentProps,
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
} from 'react';
import { IconButton } from '../controls/buttons.tsx';
import { arrowOf, startDrag } from '../controls/drag.ts';
import { TextInput } from '../controls/inputs.tsx';
import { clamp } from '../controls/numbers.ts';
import {
  addEmitter,
  addMember,
  duplicateEmitter,
  moveEmitter,
  removeDecal,
  removeEmitter,
  renameEmitter,
  renameMember,
} from '../document/edits.ts';
import { asList, asObject, describePlace, valueAt, type Place } from '../document/json.ts';
import { namedEmitters, namesIn } from '../document/project.ts';
import { fieldNamed } from '../document/schema.ts';
import { newItem } from '../document/starters.ts';
import { currentEffect, useProject } from '../document/store.ts';
import { copySelection, paste } from '../files/clipboard.ts';
import { attempt } from '../notices.ts';
import { useSelection } from '../selection.ts';
import { hiddenEmitters, select, toggleEmitter, useView } from '../view.ts';

function addDecal(wantedName = 'decal', value = newItem(fieldNamed(schema(), 'decals'))): void {
  const name = addMember(['decals'], wantedName, value);
  if (name !== undefined) select(['decals', name]);
}

export function duplicatePart(place: Place): void {
  const [, step] = place;
  if (typeof step === 'number') duplicateEmitter(step);
  else if (step !== undefined) addDecal(step, valueAt(currentEffect(), place));
}

function removePart([, step]: Place): void {
  if (typeof step === 'number') removeEmitter(step);
  else if (step !== undefined) removeDecal(step);
}

function renamePart([, step]: Place, name: string): void {
  if (typeof step === 'number') renameEmitter(step, name);
  else if (step !== undefined && renameMember(['decals'], step, name)) select(['decals', name]);
}

/** The keyboard stays with the selection, wherever an edit has put that. */
function focusSelection(): void {
  requestAnimationFrame(() =>
    document.querySelector<HTMLElement>('.outline [aria-current=true]')?.focus(),
  );
}

interface EntryProps extends Pick<ComponentProps<'button'>, 'className' | 'onPointerDown'> {
  place: Place;
  name: string;
  icon: ReactNode;
  children?: ReactNode;
}

function Entry({ place, name, icon, children, className, onPointerDown }: EntryProps) {
  const isSelected = describePlace(useSelection().place) === describePlace(place);
  const [isRenaming, setRenaming] = useState(false);
  const rename = (): void => setRenaming(place.length > 0);
  const handleKey = (event: KeyboardEvent): void => {
    if (event.key === 'F2') rename();
    if (event.key !== 'Delete') return;
    removePart(place);
    focusSelection();
  };
  return (
    <li className={className} data-selected={isSelected}>
      {icon}
      {isRenaming ? (
        <TextInput
          label="New name"
          value={name}
          autoFocus
          onFocus={(event) => event.target.select()}
          onChange={(typed) => renamePart(place, typed)}
          onDone={() => setRenaming(false)}
        />
      ) : (
        <button
          type="button"
          className="entry"
          aria-current={isSelected}
          onClick={() => select(place)}
          onDoubleClick={rename}
          onKeyDown={handleKey}
          onPointerDown={onPointerDown}
        >
          {name}
        </button>
      )}
      {children}
    </li>
  );
}

/** A child often has no births of its own, which would be a puzzle without this. */
function Parents({ name }: { name: string }) {
  const parents = namedEmitters(useProject().effect)
    .filter((other) => asList(other.sub_emitters).some((sub) => asObject(sub).emitter === name))
    .map((parent) => parent.name)
    .join(', ');
  return (
    parents !== '' && (
      <span className="parents note" title={`A sub emitter of ${parents}`}>
        from {parents}
      </span>
    )
  );
}

function Emitters({ names }: { names: string[] }) {
  const muted = useView((view) => view.muted);
  const soloed = useView((view) => view.soloed);
  const hidden = hiddenEmitters(names, { muted, soloed });
  const [move, setMove] = useState<{ from: number; to: number }>();

  const drag = (press: PointerEvent, from: number): void => {
    const rowHeight = press.currentTarget.parentElement?.offsetHeight ?? 1;
    let to = from;
    startDrag(press, {
      move: (_, down) => {
        to = clamp(from + Math.round(down / rowHeight), { min: 0, max: names.length - 1 });
        setMove({ from, to });
      },
      end: () => {
        setMove(undefined);
        moveEmitter(from, to);
      },
    });
  };
  const markOf = (index: number): string => {
    if (!move || index !== move.to || move.to === move.from) return '';
    return move.to < move.from ? 'drop-above' : 'drop-below';
  };
  return names.map((name, index) => (
    <Entry
      key={name}
      place={['emitters', index]}
      name={name}
      className={`${markOf(index)} ${hidden.includes(name) ? 'hidden' : ''}`}
      icon={<span className="dot" style={{ background: trackColor(index) }} />}
      onPointerDown={(press) => drag(press, index)}
    >
      <Parents name={name} />
      <button
        type="button"
        className="icon-button solo"
        aria-label={`Solo ${name}`}
        title="Solo"
        aria-pressed={soloed.includes(name)}
        onClick={() => toggleEmitter('soloed', name)}
      >
        S
      </button>
      <IconButton
        icon={muted.includes(name) ? EyeOff : Eye}
        label={`Mute ${name}`}
        isOn={muted.includes(name)}
        onClick={() => toggleEmitter('muted', name)}
      />
    </Entry>
  ));
}

/** Tells emitters apart here and on the timeline. Neighbours are a golden angle apart in hue. */
export function trackColor(index: number): string {
  return `oklch(0.74 0.12 ${(55 + index * 137.5) % 360})`;
}

export function Outline() {
  const { effect } = useProject();
  const { place } = useSelection();
  const emitters = namesIn(effect, 'emitters');
  const decals = namesIn(effect, 'decals');

  const handleArrows = (event: KeyboardEvent): void => {
    const [, up = 0] = arrowOf(event) ?? [];
    if (up === 0 || event.target instanceof HTMLInputElement) return;
    const places = [
      [],
      ...emitters.map((_, i) => ['emitters', i]),
      ...decals.map((name) => ['decals', name]),
    ];
    const at = places.findIndex((other) => describePlace(other) === describePlace(place));
    const [, index] = place;
    if (!event.altKey) select(places[at - Math.sign(up)] ?? place);
    else if (typeof index === 'number') moveEmitter(index, index - Math.sign(up));
    event.preventDefault();
    focusSelection();
  };
  return (
    <nav className="panel outline" aria-label="Outline">
      <header className="panel-head">
        <h2>Outline</h2>
        <IconButton
          icon={Copy}
          label="Copy"
          shortcut="Ctrl+C"
          disabled={place.length === 0}
          onClick={() => attempt(copySelection())}
        />
        <IconButton
          icon={ClipboardPaste}
          label="Paste"
          shortcut="Ctrl+V"
          onClick={() => attempt(paste())}
        />
        <IconButton
          icon={CopyPlus}
          label="Duplicate"
          shortcut="Ctrl+D"
          disabled={place.length === 0}
          onClick={() => duplicatePart(place)}
        />
        <IconButton
          icon={Trash2}
          label="Delete"
          shortcut="Delete"
          disabled={place.length === 0}
          onClick={() => removePart(place)}
        />
      </header>
      <div className="scroll" onKeyDown={handleArrows}>
        <ul>
          <Entry place={[]} name="Palettes and parameters" icon={<SlidersHorizontal />} />
        </ul>
        <h3>
          Emitters <IconButton icon={Plus} label="Add emitter" onClick={addEmitter} />
        </h3>
        <ul aria-label="Emitters">
          <Emitters names={emitters} />
        </ul>
        <h3>
          Decals <IconButton icon={Plus} label="Add a kind of decal" onClick={() => addDecal()} />
        </h3>
        <ul aria-label="Decals">
          {decals.map((name) => (
            <Entry key={name} place={['decals', name]} name={name} icon={<Stamp />} />
          ))}
        </ul>
      </div>
    </nav>
  );
}
