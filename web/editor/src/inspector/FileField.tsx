// A texture, a mesh or a shader: one that is built in, one of the project's, or a new one.
import { resolvePath } from 'favilla';
import { Code } from 'lucide-react';
import { IconButton, Menu, MenuItem, MenuRule } from '../controls/buttons.tsx';
import { addShader } from '../document/edits.ts';
import { asString } from '../document/json.ts';
import { isKind, nameOf, relativePath, type FileKind } from '../document/paths.ts';
import { kindOfFile } from '../document/references.ts';
import { currentEffect, setValue, useProject } from '../document/store.ts';
import { chooseFileFor } from '../files/add.ts';
import { attempt } from '../notices.ts';
import { findSelection } from '../selection.ts';
import { useView } from '../view.ts';
import { Row } from './Row.tsx';
import type { Slot } from './slot.ts';
import { builtinThumbnail, fileThumbnail } from './thumbnails.ts';

function showShader(): void {
  useView.setState({ dock: 'shader', shader: undefined });
}

function Choice({ slot, name }: { slot: Slot; name: string }) {
  const { path, files } = useProject();
  const builtin = slot.field.keywords.find((keyword) => keyword === name.toLowerCase());
  const bytes = files.get(resolvePath(path, name));
  const isTexture = kindOfFile(slot.field) === 'texture';
  const picture =
    isTexture && (builtin ? builtinThumbnail(builtin) : bytes && fileThumbnail(bytes));
  return (
    <>
      {picture && <img src={picture} alt="" />}
      <span className={builtin || bytes ? undefined : 'missing'} title={name}>
        {nameOf(builtin?.replace('builtin:', '') ?? name)}
      </span>
    </>
  );
}

function Choices({ slot, kind }: { slot: Slot; kind: FileKind }) {
  const { field, place, value } = slot;
  const { path, files } = useProject();
  const own = [...files.keys()]
    .filter((file) => isKind(file, kind))
    .map((file) => relativePath(path, file));
  const writeShader = (): void => {
    if (addShader(place, findSelection(currentEffect(), place.slice(0, 2)).name)) showShader();
  };
  return (
    <>
      <div className={kind === 'texture' ? 'texture-grid' : undefined}>
        {[...field.keywords, ...own].map((name) => (
          <MenuItem key={name} isChosen={name === value} onSelect={() => setValue(place, name)}>
            <Choice slot={slot} name={name} />
          </MenuItem>
        ))}
      </div>
      {field.keywords.length + own.length > 0 && <MenuRule />}
      {kind === 'shader' && <MenuItem onSelect={writeShader}>New shader</MenuItem>}
      <MenuItem onSelect={() => attempt(chooseFileFor(place, kind))}>From a file…</MenuItem>
      {!slot.isItem && <MenuItem onSelect={() => setValue(place, undefined)}>None</MenuItem>}
    </>
  );
}

export function FileField({ slot }: { slot: Slot }) {
  const kind = kindOfFile(slot.field) ?? 'texture';
  const name = asString(slot.value);
  const button = (
    <button type="button" className="select" aria-label={slot.label}>
      {name === undefined ? 'None' : <Choice slot={slot} name={name} />}
    </button>
  );
  const edit = kind === 'shader' && name !== undefined && (
    <IconButton icon={Code} label="Edit the shader" onClick={showShader} />
  );
  return (
    <Row slot={slot} menu={edit}>
      <Menu button={button}>
        <Choices slot={slot} kind={kind} />
      </Menu>
    </Row>
  );
}
