// The effect's file as text, in step with the inspector both ways.
import { json } from '@codemirror/lang-json';
import type { Diagnostic } from '@codemirror/lint';
import type { EditorState } from '@codemirror/state';
import type { EditorView } from '@codemirror/view';
import { useCallback, useEffect, useRef } from 'react';
import { describePlace } from '../document/json.ts';
import { withSource, type Problem } from '../document/project.ts';
import { commitTyping, currentWork, useProject } from '../document/store.ts';
import { useView } from '../view.ts';
import { CodeEditor, reveal, spanOfLine } from './CodeEditor.tsx';
import { locatePath } from './locate.ts';
import { Problems } from './Problems.tsx';

const language = json();

function spanOf(state: EditorState, { line, column, path }: Problem): { from: number; to: number } {
  return line === undefined ? locatePath(state, path ?? '') : spanOfLine(state, line, column);
}

export function JsonPane() {
  const { source, problem } = useProject();
  const selection = useView((view) => view.selection);
  const view = useRef<EditorView>(null);

  useEffect(() => {
    if (view.current)
      reveal(view.current, locatePath(view.current.state, describePlace(selection)).from, 'start');
  }, [selection]);

  const diagnose = useCallback(
    (state: EditorState): Diagnostic[] =>
      problem ? [{ ...spanOf(state, problem), severity: 'error', message: problem.message }] : [],
    [problem],
  );
  const show = (): void => {
    if (problem && view.current)
      reveal(view.current, spanOf(view.current.state, problem).from, 'center');
    view.current?.focus();
  };
  const place = problem?.line === undefined ? undefined : `line ${problem.line}`;
  return (
    <div className="code-pane">
      <CodeEditor
        label="JSON"
        text={source}
        language={language}
        diagnose={diagnose}
        viewRef={view}
        onChange={(text) => commitTyping(withSource(currentWork().project, text), '')}
      />
      <Problems
        findings={problem ? [{ place, message: problem.message, severity: 'error', show }] : []}
      />
    </div>
  );
}
