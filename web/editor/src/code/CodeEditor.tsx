// A CodeMirror view of some text. It has no history of its own: the project's covers all edits.
import { autocompletion, closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, indentWithTab } from '@codemirror/commands';
import {
  bracketMatching,
  foldGutter,
  HighlightStyle,
  indentOnInput,
  syntaxHighlighting,
} from '@codemirror/language';
import { lintGutter, setDiagnostics, type Diagnostic } from '@codemirror/lint';
import { highlightSelectionMatches, searchKeymap } from '@codemirror/search';
import { Transaction, type ChangeSpec, type EditorState, type Extension } from '@codemirror/state';
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
} from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { useEffect, useEffectEvent, useRef, type RefObject } from 'react';

const colors = HighlightStyle.define([
  { tag: tags.comment, color: '#747b88' },
  { tag: [tags.keyword, tags.meta, tags.bool, tags.null], color: '#d7a1f9' },
  { tag: tags.typeName, color: '#6fd3c7' },
  { tag: [tags.propertyName, tags.standard(tags.variableName)], color: '#8fbcff' },
  { tag: tags.number, color: '#ffb377' },
  { tag: tags.string, color: '#a8d98a' },
]);

const basics: Extension = [
  lintGutter(),
  lineNumbers(),
  foldGutter({ openText: '▾', closedText: '▸' }),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSelectionMatches(),
  drawSelection(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  autocompletion({ icons: false }),
  syntaxHighlighting(colors),
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, indentWithTab]),
  EditorView.darkTheme.of(true),
];

/** Only what lies between the parts that are alike, so that the cursor and the scroll stay. */
function changeBetween(old: string, text: string): ChangeSpec {
  const shorter = Math.min(old.length, text.length);
  let [start, end] = [0, 0];
  while (start < shorter && old[start] === text[start]) start++;
  while (end < shorter - start && old.at(-1 - end) === text.at(-1 - end)) end++;
  return { from: start, to: old.length - end, insert: text.slice(start, text.length - end) };
}

export function spanOfLine(
  { doc }: EditorState,
  line: number,
  column?: number,
): { from: number; to: number } {
  const { from, to, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  const offset = column === undefined ? text.length - text.trimStart().length : column - 1;
  return { from: Math.min(from + offset, to), to };
}

export function reveal(view: EditorView | null, position: number, y: 'center' | 'start'): void {
  view?.dispatch({
    selection: { anchor: position },
    effects: EditorView.scrollIntoView(position, { y }),
  });
}

interface CodeEditorProps {
  label: string;
  text: string;
  /** It must not change. */
  language: Extension;
  diagnose: (state: EditorState) => Diagnostic[];
  viewRef: RefObject<EditorView | null>;
  onChange: (text: string) => void;
}

export function CodeEditor({
  label,
  text,
  language,
  diagnose,
  viewRef,
  onChange,
}: CodeEditorProps) {
  const parent = useRef<HTMLDivElement>(null);
  const report = useEffectEvent(onChange);

  useEffect(() => {
    const listener = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      const isOurs = transactions.some((change) => change.annotation(Transaction.remote));
      if (docChanged && !isOurs) report(state.doc.toString());
    });
    const named = EditorView.contentAttributes.of({ 'aria-label': label });
    const view = new EditorView({
      parent: parent.current ?? undefined,
      extensions: [basics, language, named, listener],
    });
    viewRef.current = view;
    return () => view.destroy();
  }, [label, language, viewRef]);

  useEffect(() => {
    const view = viewRef.current;
    if (!view) return;
    const old = view.state.doc.toString();
    if (old !== text)
      view.dispatch({
        changes: changeBetween(old, text),
        annotations: Transaction.remote.of(true),
      });
    view.dispatch(setDiagnostics(view.state, diagnose(view.state)));
  }, [label, text, diagnose, viewRef]);

  return <div ref={parent} className="code" />;
}
