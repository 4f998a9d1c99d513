// The GLSL of whatever is selected, or any other shader file of the effect.
import type { Diagnostic } from '@codemirror/lint';
import type { EditorState } from '@codemirror/state';
import type { EditorView } from '@codemirror/view';
import { resolvePath } from 'favilla';
import { useCallback, useMemo, useRef } from 'react';
import { Select } from '../controls/inputs.tsx';
import { addShader } from '../document/edits.ts';
import { asString, valueAt } from '../document/json.ts';
import { nameOf } from '../document/paths.ts';
import { encode, textOf, type Problem } from '../document/project.ts';
import { commitTyping, currentWork, useProject } from '../document/store.ts';
import { shadersOf } from '../files/gather.ts';
import { isInShader, useReport } from '../preview/transport.ts';
import { useSelection, type Selection } from '../selection.ts';
import { useView } from '../view.ts';
import { CodeEditor, reveal, spanOfLine } from './CodeEditor.tsx';
import { glsl } from './glsl.ts';
import { Problems, type Finding } from './Problems.tsx';

function write(path: string, text: string): void {
  const { project } = currentWork();
  commitTyping({ ...project, files: new Map(project.files).set(path, encode(text)) }, path);
}

function severityOf({ isWarning }: Problem): Finding['severity'] {
  return isWarning ? 'warning' : 'error';
}

function ShaderFile({ path }: { path: string }) {
  const bytes = useProject().files.get(path);
  const text = useMemo(() => (bytes ? textOf(bytes) : ''), [bytes]);
  const problems = useReport((report) => report.problems);
  const view = useRef<EditorView>(null);

  const diagnose = useCallback(
    (state: EditorState): Diagnostic[] =>
      problems
        .filter(({ file }) => file === path)
        .map((problem) => ({
          ...spanOfLine(state, problem.line ?? 1),
          severity: severityOf(problem),
          message: problem.message,
        })),
    [problems, path],
  );
  const show = ({ file, line = 1 }: Problem): void => {
    if (file !== path) useView.setState({ shader: file });
    else if (view.current)
      reveal(view.current, spanOfLine(view.current.state, line).from, 'center');
    view.current?.focus();
  };
  const findings = problems.filter(isInShader).map((problem) => ({
    place: [nameOf(problem.file ?? ''), problem.line].filter(Boolean).join(':'),
    message: problem.message,
    severity: severityOf(problem),
    show: () => show(problem),
  }));
  return (
    <>
      <CodeEditor
        label="GLSL"
        text={text}
        language={glsl}
        diagnose={diagnose}
        viewRef={view}
        onChange={(typed) => write(path, typed)}
      />
      <Problems findings={findings} />
    </>
  );
}

function NoShader({ selection: { place, name } }: { selection: Selection }) {
  if (place.length === 0)
    return <p className="empty">Select an emitter or a kind of decal to see its shader.</p>;
  return (
    <div className="empty">
      <p>
        <strong>{name}</strong> is drawn by the built-in material.
      </p>
      <button
        type="button"
        className="text-button primary"
        onClick={() => addShader([...place, 'render', 'shader'], name)}
      >
        Add a shader
      </button>
    </div>
  );
}

export function ShaderPane() {
  const project = useProject();
  const selection = useSelection();
  const chosen = useView((view) => view.shader);
  const all = useMemo(() => shadersOf(project), [project]);
  const named = asString(valueAt(selection.value, ['render', 'shader']));
  const path = all.find((file) => file === chosen) ?? (named && resolvePath(project.path, named));
  return (
    <div className="code-pane">
      {all.length > 0 && (
        <div className="file-choice">
          <Select
            label="Shader file"
            value={path ?? ''}
            options={[...(path ? [] : [['', 'Other shaders'] as const]), ...all]}
            onChange={(shader) => useView.setState({ shader })}
          />
        </div>
      )}
      {path ? <ShaderFile key={path} path={path} /> : <NoShader selection={selection} />}
    </div>
  );
}
