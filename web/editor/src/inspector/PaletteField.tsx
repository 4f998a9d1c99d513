// One of the effect's palette slots: a file that effects share, or keys of its own.
import { Ellipsis } from 'lucide-react';
import { useState } from 'react';
import { IconButton, Menu, MenuItem } from '../controls/buttons.tsx';
import { rampBackground } from '../controls/colors.ts';
import { GradientEditor } from '../controls/GradientEditor.tsx';
import { setFile } from '../document/edits.ts';
import { asString } from '../document/json.ts';
import { paletteFile, rampOfSlot, slotOfRamp } from '../document/palettes.ts';
import { stemOf } from '../document/paths.ts';
import { setValue, useProject } from '../document/store.ts';
import { chooseFileFor } from '../files/add.ts';
import { attempt } from '../notices.ts';
import { KeysButton } from './KeysButton.tsx';
import { Row } from './Row.tsx';
import type { Slot } from './slot.ts';

export function PaletteField({ slot }: { slot: Slot }) {
  const { place, label, value } = slot;
  const project = useProject();
  const [isOpen, setOpen] = useState(true);
  const ramp = rampOfSlot(project, label);
  const file = asString(value);
  const makeFile = (): void => {
    const name = `${stemOf(project.path)}_${label}`.replace(/[^\p{L}\p{N}]+/gu, '_');
    setFile(place, `palettes/${name}.json`, paletteFile(ramp));
  };
  const menu = (
    <Menu button={<IconButton icon={Ellipsis} label={`Source of ${label}`} />}>
      <MenuItem isChosen={file === undefined} onSelect={() => setValue(place, slotOfRamp(ramp))}>
        Keep its keys in the effect
      </MenuItem>
      <MenuItem isChosen={file !== undefined} onSelect={() => file ?? makeFile()}>
        Keep them in a file, to share
      </MenuItem>
      <MenuItem onSelect={() => attempt(chooseFileFor(place, 'json'))}>From a file…</MenuItem>
    </Menu>
  );
  // Other effects may read the file, so an edit makes this one a copy.
  const editor = (
    <GradientEditor
      label={label}
      ramp={ramp}
      hasAlpha={false}
      onChange={(changed) => setValue(place, slotOfRamp(changed))}
    />
  );
  return (
    <Row slot={slot} menu={menu} below={isOpen && editor}>
      <KeysButton label={`${label} gradient`} isOpen={isOpen} setOpen={setOpen}>
        <span className="ramp" style={{ background: rampBackground(ramp) }}>
          {file !== undefined && <span>{file}</span>}
        </span>
      </KeysButton>
    </Row>
  );
}
