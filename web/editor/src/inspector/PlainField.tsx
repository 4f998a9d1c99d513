// The controls for values that do not vary.
import { ColorInput } from '../controls/ColorInput.tsx';
import { Checkbox, NumberInput, Select, TextInput, VectorInput } from '../controls/inputs.tsx';
import { anyNumber } from '../controls/numbers.ts';
import { titleOf } from '../controls/Prose.tsx';
import { renameEmitter } from '../document/edits.ts';
import { asObject, asString, isList, valueAt, type Json } from '../document/json.ts';
import { emitterName, namesIn } from '../document/project.ts';
import { namespaceOf } from '../document/references.ts';
import { initialValue } from '../document/schema.ts';
import { setValue, useProject } from '../document/store.ts';
import type { Color } from '../document/values.ts';
import type { Slot } from './slot.ts';

function keywordOptions(keywords: string[]): [string, string][] {
  return keywords.map((keyword) => [keyword, titleOf(keyword)]);
}

function NameControls({ slot }: { slot: Slot }) {
  const { field, place, label, value } = slot;
  const { effect } = useProject();
  const set = (name: string): void => void setValue(place, name || undefined);
  const namespace = namespaceOf(field);
  if (namespace) {
    const none = field.isRequired ? [] : [['', 'None'] as const];
    return (
      <Select
        label={label}
        value={asString(value) ?? ''}
        options={[...none, ...namesIn(effect, namespace)]}
        onChange={set}
      />
    );
  }
  const [, index] = place;
  if (field.name === 'name' && place.length === 3 && typeof index === 'number') {
    const name = emitterName(valueAt(effect, place.slice(0, 2)) ?? {}, index);
    return (
      <TextInput label={label} value={name} onChange={(typed) => renameEmitter(index, typed)} />
    );
  }
  return <TextInput label={label} value={asString(value) ?? ''} onChange={set} />;
}

function SpaceControls({ slot: { field, place, label, value } }: { slot: Slot }) {
  const node = asString(asObject(value).node);
  return (
    <>
      <Select
        label={label}
        value={asString(value ?? initialValue(field)) ?? 'node'}
        options={keywordOptions([...field.keywords, 'node'])}
        onChange={(space) => setValue(place, space === 'node' ? { node: 'anchor' } : space)}
      />
      {node !== undefined && (
        <TextInput label="Node" value={node} onChange={(name) => setValue(place, { node: name })} />
      )}
    </>
  );
}

export function PlainControls({ slot }: { slot: Slot }) {
  const { field, place, label } = slot;
  const value = slot.value ?? initialValue(field);
  const onChange = (changed: Json): void => void setValue(place, changed);
  // The range of a list is that of its length.
  const limits = slot.isItem ? anyNumber : field;
  switch (field.type) {
    case 'bool':
      return <Checkbox label={label} value={value === true} onChange={onChange} />;
    case 'keyword':
      return (
        <Select
          label={label}
          value={asString(value) ?? ''}
          options={keywordOptions(field.keywords)}
          onChange={slot.retype ?? onChange}
        />
      );
    case 'name':
      return <NameControls slot={slot} />;
    case 'space':
      return <SpaceControls slot={slot} />;
    case 'colors':
      return <ColorInput label={label} value={value as Color} onChange={onChange} />;
    default:
      if (isList(value))
        return (
          <VectorInput
            label={label}
            value={value as number[]}
            limits={limits}
            onChange={onChange}
          />
        );
      if (typeof value !== 'number') return <span className="note">Edit this in the JSON.</span>;
      return (
        <NumberInput
          label={label}
          value={value}
          limits={limits}
          unit={field.unit ?? undefined}
          isWhole={field.type === 'integer'}
          onChange={onChange}
        />
      );
  }
}
