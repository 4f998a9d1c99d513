import { ChevronDown, Keyboard, Redo2, Undo2 } from 'lucide-react';
import { IconButton, Menu, MenuItem, MenuRule } from '../controls/buttons.tsx';
import { TextInput } from '../controls/inputs.tsx';
import { folderOf, stemOf } from '../document/paths.ts';
import { commit, currentWork, isSaved, redo, undo, useWork } from '../document/store.ts';
import { chooseFiles, chooseFolder, openNewEffect } from '../files/open.ts';
import { save, saveAsDownload, saveToNewFolder } from '../files/save.ts';
import { showGallery } from '../navigation.ts';
import { attempt, showProblem } from '../notices.ts';
import { showShortcuts } from '../shortcuts.ts';
import spark from '../spark.svg';

function rename(typed: string): void {
  const { project } = currentWork();
  const stem = typed.trim().replace(/\.json$/i, '');
  const path = `${folderOf(project.path)}${stem}.json`;
  if (!/^[^./\\:*?"<>|][^/\\:*?"<>|]*$/.test(stem)) {
    showProblem(
      'A file name must not be empty, start with a dot or have any of / \\ : * ? " < > |',
    );
  } else if (project.files.has(path)) {
    showProblem(`${path} is one of the effect's palettes.`);
  } else {
    commit({ ...project, path });
  }
}

export function Brand() {
  return (
    <button type="button" className="brand" title="The gallery" onClick={showGallery}>
      <img src={spark} alt="" />
      Favilla
    </button>
  );
}

function FileMenu() {
  return (
    <Menu
      align="start"
      button={
        <button type="button" className="flat-button">
          File <ChevronDown />
        </button>
      }
    >
      <MenuItem onSelect={openNewEffect}>New effect</MenuItem>
      <MenuItem onSelect={showGallery}>Gallery and your work</MenuItem>
      <MenuItem shortcut="Ctrl+O" onSelect={() => attempt(chooseFiles())}>
        Open…
      </MenuItem>
      <MenuItem onSelect={() => attempt(chooseFolder())}>Open a folder…</MenuItem>
      <MenuRule />
      <MenuItem shortcut="Ctrl+S" onSelect={() => attempt(save())}>
        Save
      </MenuItem>
      {window.showDirectoryPicker && (
        <MenuItem onSelect={() => attempt(saveToNewFolder())}>Save to a folder…</MenuItem>
      )}
      <MenuItem onSelect={() => attempt(Promise.resolve().then(saveAsDownload))}>Download</MenuItem>
    </Menu>
  );
}

export function TopBar() {
  const work = useWork((all) => all);
  return (
    <header className="top-bar">
      <div>
        <Brand />
        <FileMenu />
        <IconButton
          icon={Undo2}
          label="Undo"
          shortcut="Ctrl+Z"
          disabled={work.past.length === 0}
          onClick={undo}
        />
        <IconButton
          icon={Redo2}
          label="Redo"
          shortcut="Ctrl+Shift+Z"
          disabled={work.future.length === 0}
          onClick={redo}
        />
      </div>
      <div className="file-name">
        {work.folder && (
          <span className="note">
            {work.folder.handle.name}/{folderOf(work.project.path)}
          </span>
        )}
        <TextInput label="File name" value={stemOf(work.project.path)} onChange={rename} />
        <span className="note" role="status">
          {!isSaved(work) && 'Edited'}
        </span>
      </div>
      <div>
        <IconButton
          icon={Keyboard}
          label="Keyboard and mouse"
          shortcut="?"
          onClick={showShortcuts}
        />
        <button type="button" className="text-button primary" onClick={() => attempt(save())}>
          Save
        </button>
      </div>
    </header>
  );
}
