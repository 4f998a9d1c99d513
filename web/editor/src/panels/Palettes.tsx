// Every palette side by side. One click puts one in a slot, which reskins all that reads it.
import { resolvePath } from 'favilla';
import { Columns2, Pencil } from 'lucide-react';
import { useState } from 'react';
import { IconButton } from '../controls/buttons.tsx';
import { rampBackground } from '../controls/colors.ts';
import { Select } from '../controls/inputs.tsx';
import { setFile } from '../document/edits.ts';
import { asString, valueAt } from '../document/json.ts';
import { rampOfFile, rampOfSlot } from '../document/palettes.ts';
import { isKind, relativePath, stemOf } from '../document/paths.ts';
import { namesIn, sameBytes, type Bytes, type Project } from '../document/project.ts';
import { setValue, useProject } from '../document/store.ts';
import type { Ramp } from '../document/values.ts';
import { libraryPalettes, type LibraryPalette } from '../files/library.ts';
import { restage, select, toggled, useView } from '../view.ts';

/** With more, each copy in the preview is too small to judge. */
const MOST_COMPARED = 3;

/** The project's palette files that are not the library's. */
function ownPalettes({ files }: Project): LibraryPalette[] {
  return [...files]
    .filter(
      ([path, bytes]) =>
        isKind(path, 'json') && !libraryPalettes().some((ours) => sameBytes(ours.bytes, bytes)),
    )
    .map(([path, bytes]) => ({ name: stemOf(path), path, bytes, ramp: rampOfFile(path, bytes) }));
}

function Choices({ slot }: { slot: string }) {
  const project = useProject();
  const compared = useView((view) => view.compared);
  const pinned = compared.slot === slot ? compared.palettes : [];
  const file = asString(valueAt(project.effect, ['palettes', slot]));
  const current =
    file === undefined ? undefined : project.files.get(resolvePath(project.path, file));
  const compare = (name: string): void => {
    useView.setState({ compared: { slot, palettes: toggled(pinned, name).slice(-MOST_COMPARED) } });
    restage({ camera: undefined });
  };
  const choice = (
    { name, bytes, ramp }: { name: string; bytes?: Bytes; ramp: Ramp },
    apply: () => void,
  ) => (
    <button
      type="button"
      className="choice"
      aria-pressed={sameBytes(bytes, current)}
      onClick={apply}
    >
      <span>{name}</span>
      <span className="ramp" style={{ background: rampBackground(ramp) }} />
    </button>
  );
  return (
    <ul className="scroll">
      {file === undefined && (
        <li>{choice({ name: 'Its own', ramp: rampOfSlot(project, slot) }, () => select([]))}</li>
      )}
      {ownPalettes(project).map((palette) => (
        <li key={palette.path}>
          {choice(palette, () =>
            setValue(['palettes', slot], relativePath(project.path, palette.path)),
          )}
        </li>
      ))}
      {libraryPalettes().map((palette) => (
        <li key={palette.path}>
          {choice(palette, () => setFile(['palettes', slot], palette.path, palette.bytes))}
          <IconButton
            icon={Columns2}
            label={`Compare with ${palette.name}`}
            isOn={pinned.includes(palette.name)}
            onClick={() => compare(palette.name)}
          />
        </li>
      ))}
    </ul>
  );
}

export function Palettes() {
  const slots = namesIn(useProject().effect, 'palettes');
  const [chosen, setChosen] = useState('main');
  const slot = slots.includes(chosen) ? chosen : slots[0];
  return (
    <section className="panel palettes" aria-label="Palettes">
      <header className="panel-head">
        <h2>Palettes</h2>
        {slot !== undefined && (
          <Select label="Slot" value={slot} options={slots} onChange={setChosen} />
        )}
        <IconButton icon={Pencil} label="Edit the palettes" onClick={() => select([])} />
      </header>
      {slot === undefined ? (
        <p className="empty">
          This effect has no palette. Add one, and set its colours to read it.
        </p>
      ) : (
        <Choices slot={slot} />
      )}
    </section>
  );
}
