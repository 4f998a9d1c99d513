// The parts of the editor that need no page.
export * from '../src/controls/curves.ts';
export * from '../src/controls/numbers.ts';
export * from '../src/document/json.ts';
export * from '../src/document/layout.ts';
export * from '../src/document/paths.ts';
export * from '../src/document/project.ts';
export * from '../src/document/references.ts';
export * from '../src/document/schema.ts';
export * from '../src/document/starters.ts';
export * from '../src/document/values.ts';
export * from '../src/files/gather.ts';
export * from '../src/files/transplant.ts';
