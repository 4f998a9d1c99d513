import type { DragEvent } from 'react';
import { Group, Panel, Separator, useDefaultLayout, type GroupProps } from 'react-resizable-panels';
import { stemOf } from './document/paths.ts';
import { useStore, useWork } from './document/store.ts';
import { openListing } from './files/open.ts';
import { listDrop } from './files/sources.ts';
import { Inspector } from './inspector/Inspector.tsx';
import { attempt } from './notices.ts';
import { Dock } from './panels/Dock.tsx';
import { Gallery } from './panels/Gallery.tsx';
import { Message, Question } from './panels/Notices.tsx';
import { Outline } from './panels/Outline.tsx';
import { Palettes } from './panels/Palettes.tsx';
import { TopBar } from './panels/TopBar.tsx';
import { Viewport } from './panels/Viewport.tsx';

/** Panels whose sizes are remembered. */
function Split({ id, ...rest }: GroupProps & { id: string }) {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({ id });
  return (
    <Group id={id} defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged} {...rest} />
  );
}

function Editor() {
  const path = useWork((work) => work.project.path);
  return (
    <div className="page">
      <title>{`${stemOf(path)} – Favilla`}</title>
      <TopBar />
      <Split id="columns">
        <Panel id="left" defaultSize={236} minSize={190}>
          <Split id="left-rows" orientation="vertical">
            <Panel id="outline" minSize={120}>
              <Outline />
            </Panel>
            <Separator />
            <Panel id="palettes" defaultSize="50%" minSize={36}>
              <Palettes />
            </Panel>
          </Split>
        </Panel>
        <Separator />
        <Panel id="middle" minSize={300}>
          <Split id="middle-rows" orientation="vertical">
            <Panel id="viewport" minSize={120}>
              <Viewport />
            </Panel>
            <Separator />
            <Panel id="dock" defaultSize="29%" minSize={36}>
              <Dock />
            </Panel>
          </Split>
        </Panel>
        <Separator />
        <Panel id="right" defaultSize={376} minSize={320}>
          <Inspector />
        </Panel>
      </Split>
    </div>
  );
}

function acceptFiles(event: DragEvent): void {
  if (!event.dataTransfer.types.includes('Files')) return;
  // Otherwise the browser would leave for the file, or a code pane would paste it.
  event.preventDefault();
  event.stopPropagation();
  if (event.type === 'drop') attempt(listDrop(event.dataTransfer).then(openListing));
}

export function App() {
  const id = useStore(({ work }) => work?.id);
  return (
    <div className="app" onDragOverCapture={acceptFiles} onDropCapture={acceptFiles}>
      {id === undefined ? <Gallery /> : <Editor key={id} />}
      <Message />
      <Question />
    </div>
  );
}
