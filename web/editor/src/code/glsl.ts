// GLSL for CodeMirror: its colours, and completion of what this effect and the library offer.
import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { indentUnit, StreamLanguage } from '@codemirror/language';
import { shader } from '@codemirror/legacy-modes/mode/clike';
import type { Extension } from '@codemirror/state';
import manual from '../../../../docs/shaders.md?raw';
import { asObject } from '../document/json.ts';
import { namesIn } from '../document/project.ts';
import { currentEffect } from '../document/store.ts';
import { isColor } from '../document/values.ts';
import { findSelection } from '../selection.ts';
import { useView } from '../view.ts';

/** The names in the first column of a table of the manual, each with what the last says of it. */
function namesUnder(heading: string): Completion[] {
  const section = manual.split(/^## /m).find((text) => text.startsWith(heading)) ?? '';
  return [...section.matchAll(/^\| (`.+?) \|(?:.*\|)? (.+) \|$/gm)].flatMap(
    ([, names = '', meaning = '']) =>
      [...names.matchAll(/`(\w+)(.*?)`/g)].map(([, label = '', detail]) => ({
        label,
        detail,
        info: meaning.replace(/\[(.+?)\]\(.+?\)/g, '$1').replaceAll('`', ''),
      })),
  );
}

const members = namesUnder('What the hooks get');
const library = namesUnder('The library');

function namesOfEffect(): Completion[] {
  const effect = currentEffect();
  const channels = asObject(findSelection(effect, useView.getState().selection).value.data);
  return [
    ...Object.entries(channels).map(([name, value]) => ({
      label: `data_${name}()`,
      detail: isColor(value ?? 0) ? 'vec4' : 'float',
    })),
    ...namesIn(effect, 'palettes').map((name) => ({ label: `palette_${name}`, detail: '(t)' })),
  ];
}

function complete(context: CompletionContext): CompletionResult | null {
  if (context.matchBefore(/\/\/.*/)) return null;
  const member = context.matchBefore(/\b[fv]\.\w*/);
  if (member) return { from: member.from + 'f.'.length, options: members };
  const word = context.matchBefore(/\b(data|palette|fv)_\w*/);
  if (!word && !context.explicit) return null;
  return { from: word?.from ?? context.pos, options: [...namesOfEffect(), ...library] };
}

const language = StreamLanguage.define(shader);

export const glsl: Extension = [
  language,
  language.data.of({ autocomplete: complete }),
  indentUnit.of('    '),
];
