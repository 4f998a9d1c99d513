// The form for whatever is selected.
import { schema } from 'favilla';
import { ListFilter, Search } from 'lucide-react';
import { useEffect, useState } from 'react';
import { IconButton } from '../controls/buttons.tsx';
import { describePlace } from '../document/json.ts';
import { fieldNamed, recordOf } from '../document/schema.ts';
import { useProject } from '../document/store.ts';
import { useSelection, type Selection } from '../selection.ts';
import { Fields, type Filter } from './Fields.tsx';
import { forgetHelp, Help } from './Help.tsx';
import { Section } from './Section.tsx';
import type { Slot } from './slot.ts';
import { isGroup, mentions, slotsOfRecord } from './slots.ts';

/** The fields that are in no record of their own are shown in runs, each named by its first. */
const runs = new Map([
  ['emitters name', { title: 'Emitter', startsOpen: false }],
  ['emitters field', { title: 'Fields', startsOpen: false }],
  ['emitters size', { title: 'Over life', startsOpen: true }],
  ['decals size', { title: 'Decal', startsOpen: true }],
]);

function slotsOf({ place, value }: Selection): Slot[] {
  const [list] = place;
  if (typeof list === 'string') {
    // The budget is set once the look is right, so it comes last.
    const rank = ({ field }: Slot): number => Number(field.name === 'budget');
    const slots = slotsOfRecord(recordOf(fieldNamed(schema(), list)), place, value);
    return slots.sort((a, b) => rank(a) - rank(b));
  }
  // The outline lists the emitters and the kinds of decal.
  return slotsOfRecord(schema(), [], value).filter(
    ({ field }) => !field.record && field.name !== '$schema',
  );
}

function hasOwnSection(slot: Slot): boolean {
  return isGroup(slot) && !slot.field.record?.mayBeList;
}

function splitIntoRuns(slots: Slot[]): [Slot, ...Slot[]][] {
  const found: [Slot, ...Slot[]][] = [];
  for (const slot of slots) {
    const last = found.at(-1);
    if (last && !hasOwnSection(last[0]) && !hasOwnSection(slot)) last.push(slot);
    else found.push([slot]);
  }
  return found;
}

function Run({ slots, filter }: { slots: [Slot, ...Slot[]]; filter: Filter }) {
  const [first] = slots;
  if (hasOwnSection(first)) return <Fields slots={slots} filter={filter} />;
  const name = `${first.place[0] ?? ''} ${first.field.name}`;
  const { title, startsOpen } = runs.get(name) ?? { title: first.label, startsOpen: false };
  const isGiven = slots.some(({ value }) => value !== undefined);
  if (filter.isChangedOnly && !isGiven) return null;
  if (!slots.some((slot) => mentions(slot, filter.words))) return null;
  return (
    <Section
      name={name}
      title={title}
      isGiven={isGiven}
      startsOpen={startsOpen}
      isForcedOpen={filter.words !== ''}
    >
      <Fields slots={slots} filter={filter} />
    </Section>
  );
}

export function Inspector() {
  const selection = useSelection();
  const { problem } = useProject();
  const [search, setSearch] = useState('');
  const [isChangedOnly, setChangedOnly] = useState(false);
  useEffect(forgetHelp, [selection.name]);
  const words = search.trim().toLowerCase();
  const filter = { words, isChangedOnly: isChangedOnly && words === '' };
  return (
    <aside className="panel inspector" aria-label="Inspector">
      <header className="panel-head">
        <h2>{selection.name || 'Effect'}</h2>
        <label className="search">
          <Search />
          <input
            type="search"
            id="find-field"
            aria-label="Find a field"
            placeholder="Find a field"
            value={search}
            onChange={(event) => setSearch(event.target.value)}
          />
        </label>
        <IconButton
          icon={ListFilter}
          label="Show only what is changed"
          isOn={isChangedOnly}
          onClick={() => setChangedOnly(!isChangedOnly)}
        />
      </header>
      {problem && (
        <p className="banner">The JSON has a mistake. This is the last version that worked.</p>
      )}
      <div className="scroll" inert={problem !== undefined}>
        <div key={`${describePlace(selection.place)} ${String(isChangedOnly)}`} className="form">
          {splitIntoRuns(slotsOf(selection)).map((slots) => (
            <Run key={slots[0].field.name} slots={slots} filter={filter} />
          ))}
        </div>
      </div>
      <Help />
    </aside>
  );
}
