// A line of the inspector: a field's name, its controls, and what unfolds below them.
import { RotateCcw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../controls/buttons.tsx';
import { TextInput } from '../controls/inputs.tsx';
import { renameMember } from '../document/edits.ts';
import { describePlace } from '../document/json.ts';
import { setValue } from '../document/store.ts';
import { explains } from './Help.tsx';
import type { Slot } from './slot.ts';

interface RowProps {
  slot: Slot;
  children: ReactNode;
  /** The button at the end of the line. */
  menu?: ReactNode;
  below?: ReactNode;
}

function Name({ slot }: { slot: Slot }) {
  const { field, place, label, value } = slot;
  const clear = (): void => void setValue(place, undefined);
  const step = place.at(-1);
  // What the user has added to a list or a set of names has no default to go back to.
  if (slot.isItem) {
    return (
      <div className="name">
        {typeof step === 'string' ? (
          <TextInput
            className="own-name"
            label={`Name of ${label}`}
            value={label}
            onChange={(name) => renameMember(place.slice(0, -1), label, name)}
          />
        ) : (
          <span>{label}</span>
        )}
        <IconButton icon={X} label={`Remove ${label}`} onClick={clear} />
      </div>
    );
  }
  return (
    <div className="name">
      <span>{label}</span>
      {value !== undefined && !field.isRequired && (
        <IconButton icon={RotateCcw} label={`Reset ${label}`} onClick={clear} />
      )}
    </div>
  );
}

export function Row({ slot, children, menu, below }: RowProps) {
  return (
    <div
      className="field"
      data-path={describePlace(slot.place)}
      data-given={slot.value !== undefined}
    >
      <div className="row" {...explains(slot)}>
        <Name slot={slot} />
        <div className="controls">{children}</div>
        {menu}
      </div>
      {below}
    </div>
  );
}

/** A line for a part of a value, such as where a palette is read. */
export function PartRow({ label, children, menu }: { label: string } & Omit<RowProps, 'slot'>) {
  return (
    <div className="row part">
      <div className="name">
        <span>{label}</span>
      </div>
      <div className="controls">{children}</div>
      {menu}
    </div>
  );
}
