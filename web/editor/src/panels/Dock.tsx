// The panel under the preview: the transport, and a choice of timeline, code or files.
import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';
import { JsonPane } from '../code/JsonPane.tsx';
import { ShaderPane } from '../code/ShaderPane.tsx';
import { useWork } from '../document/store.ts';
import { isInShader, useReport } from '../preview/transport.ts';
import { useView, type Dock as Tab } from '../view.ts';
import { FilesPane } from './FilesPane.tsx';
import { Timeline } from './Timeline.tsx';
import { Transport } from './Transport.tsx';

export function Dock() {
  const dock = useView((view) => view.dock);
  const hasMistake = useWork((work) => work.project.problem !== undefined);
  const errors = useReport((report) => report.problems).filter(({ isWarning }) => !isWarning);
  const inShaders = errors.filter(isInShader).length;
  const tabs: [Tab, string, ReactNode, hasProblem: boolean][] = [
    ['timeline', 'Timeline', <Timeline />, false],
    ['shader', 'Shader', <ShaderPane />, inShaders > 0],
    ['json', 'JSON', <JsonPane />, hasMistake],
    ['files', 'Files', <FilesPane />, errors.length > inShaders],
  ];
  return (
    <Tabs.Root
      className="panel dock"
      value={dock}
      onValueChange={(tab) => useView.setState({ dock: tab as Tab })}
    >
      <header className="panel-head">
        <Tabs.List className="tabs">
          {tabs.map(([tab, title, , hasProblem]) => (
            <Tabs.Trigger key={tab} value={tab} data-problem={hasProblem}>
              {title}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <Transport />
      </header>
      {tabs.map(([tab, , pane]) => (
        <Tabs.Content key={tab} value={tab} className="pane" tabIndex={-1}>
          {pane}
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
