// The menu beside a number or a colour: its mode, and what else it follows.
import type { SchemaField } from 'favilla';
import { ChevronDown, Dices, Spline, Waves, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton, Menu, MenuItem, MenuRule, Submenu } from '../controls/buttons.tsx';
import { asString, type JsonObject } from '../document/json.ts';
import { namesIn } from '../document/project.ts';
import { currentEffect } from '../document/store.ts';
import { inMode, modeOf, type Conversions, type Mode, type Varying } from '../document/values.ts';

const icons: Record<Mode, LucideIcon> = {
  constant: ChevronDown,
  range: Dices,
  keyed: Spline,
  keyedRange: Waves,
};

interface ModeMenuProps {
  label: string;
  field: SchemaField;
  value: Varying;
  /** What the constant and the keyed form are called: "constant" and "curve". */
  words: readonly [string, string];
  conversions: Conversions;
  onChange: (value: Varying) => void;
  /** Further items. */
  children?: ReactNode;
}

/** What a field's curves run over, if the value does not say. */
export function axisOf(field: SchemaField, { options }: Varying): string {
  return asString(options.over) ?? (field.atBirth ? 'the cycle' : 'life');
}

function Items({
  field,
  value,
  words: [constant, keyed],
  conversions,
  onChange,
  children,
}: ModeMenuProps) {
  const mode = modeOf(value);
  const titles: Record<Mode, string> = {
    constant: 'Constant',
    keyed: keyed.replace(/./, (first) => first.toUpperCase()),
    range: `Random between two ${constant}s`,
    keyedRange: `Random between two ${keyed}s`,
  };
  const parameters = namesIn(currentEffect(), 'parameters');
  const setOptions = (changes: JsonObject): void =>
    onChange({ ...value, options: { ...value.options, ...changes } });
  const choices = (option: string, none: string, names: string[]): ReactNode =>
    [undefined, ...names].map((name, i) => (
      <MenuItem
        key={i}
        isChosen={value.options[option] === name}
        onSelect={() => setOptions({ [option]: name })}
      >
        {name ?? none}
      </MenuItem>
    ));
  const canFollow = mode === 'keyed' || mode === 'keyedRange';
  return (
    <>
      {(Object.keys(titles) as Mode[]).map((other) => (
        <MenuItem
          key={other}
          isChosen={other === mode}
          onSelect={() => onChange(inMode(value, other, conversions))}
        >
          {titles[other]}
        </MenuItem>
      ))}
      {children}
      {(canFollow || parameters.length > 0 || field.type === 'channels') && <MenuRule />}
      {canFollow && (
        <Submenu title="Runs over">
          {field.atBirth
            ? choices('over', 'The cycle', parameters)
            : choices('over', 'Life', ['speed', ...parameters])}
        </Submenu>
      )}
      {parameters.length > 0 && (
        <Submenu title="Multiplied by">{choices('times', 'Nothing', parameters)}</Submenu>
      )}
      {field.type === 'channels' && (
        <MenuItem
          isChosen={value.options.per_particle === true}
          onSelect={() => setOptions({ per_particle: !value.options.per_particle })}
        >
          The game may write it for each particle
        </MenuItem>
      )}
    </>
  );
}

export function ModeMenu(props: ModeMenuProps) {
  const button = (
    <IconButton
      className="mode"
      icon={icons[modeOf(props.value)]}
      label={`Mode of ${props.label}`}
    />
  );
  return (
    <Menu button={button}>
      <Items {...props} />
    </Menu>
  );
}

export function Multiplier({ value }: { value: Varying }) {
  const name = asString(value.options.times);
  return (
    name !== undefined && (
      <span className="chip" title={`Multiplied by ${name}`}>
        × {name}
      </span>
    )
  );
}
