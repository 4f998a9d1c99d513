// Finds a field's path, as the library's messages give it, in the text of a file.
import { ensureSyntaxTree } from '@codemirror/language';
import type { EditorState } from '@codemirror/state';
import type { SyntaxNode } from '@lezer/common';

const PARSING_MS = 200;
const VALUES = ['Object', 'Array', 'String', 'Number', 'True', 'False', 'Null'];

interface Child {
  /** How a path goes on to it: `.size` or `[2]`. */
  step: string;
  label: SyntaxNode;
  value: SyntaxNode | null;
}

function childrenOf(state: EditorState, node: SyntaxNode): Child[] {
  const children: Child[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    const key = child.name === 'Property' && child.firstChild;
    if (key) {
      children.push({
        step: `.${state.sliceDoc(key.from + 1, key.to - 1)}`,
        label: key,
        value: child.lastChild,
      });
    } else if (VALUES.includes(child.name)) {
      children.push({ step: `[${children.length}]`, label: child, value: child });
    }
  }
  return children;
}

/** The deepest part of the path that the text has, since the fault may be that the rest is absent. */
export function locatePath(state: EditorState, path: string): { from: number; to: number } {
  let node = ensureSyntaxTree(state, state.doc.length, PARSING_MS)?.topNode.firstChild;
  let rest = `.${path}`.toLowerCase();
  let found = { from: 0, to: 0 };
  while (node) {
    const leads = ({ step }: Child): boolean =>
      rest.startsWith(step.toLowerCase()) && /^[.[]|^$/.test(rest.slice(step.length));
    const child = childrenOf(state, node).find(leads);
    if (!child) break;
    const { from, to } = child.label;
    found = { from, to: Math.min(to, state.doc.lineAt(from).to) };
    rest = rest.slice(child.step.length);
    node = child.value;
  }
  return found;
}
