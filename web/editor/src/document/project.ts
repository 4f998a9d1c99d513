// An effect with the files that it names. A project never changes: an edit makes a new one.
import { Effect, FavillaError, parseJson, type ErrorPlace } from 'favilla';
import { asList, asObject, asString, type Json, type JsonObject } from './json.ts';
import { layOut } from './layout.ts';

export type Bytes = Uint8Array<ArrayBuffer>;
export type Files = ReadonlyMap<string, Bytes>;

export interface Problem extends ErrorPlace {
  message: string;
  /** It works all the same, but perhaps not as was meant. */
  isWarning?: boolean;
}

export interface Project {
  /** Of the effect's own file, which is not among `files`. */
  readonly path: string;
  /** The text of that file, which may be half typed. */
  readonly source: string;
  /** Why the library refuses `source`, if it does. */
  readonly problem?: Problem;
  /** The last version that it took, as it writes it: without defaults, and with keys in order. */
  readonly effect: JsonObject;
  readonly files: Files;
}

export function isSameProject(a: Project, b: Project): boolean {
  return a.path === b.path && a.source === b.source && a.files === b.files;
}

export function sameBytes(left: Bytes | undefined, right: Bytes | undefined): boolean {
  return left?.length === right?.length && (left ?? []).every((byte, i) => byte === right?.[i]);
}

export function encode(text: string): Bytes {
  return new TextEncoder().encode(text);
}

/** With no byte order mark, and with the line ends that the code panes use. */
export function textOf(bytes: Bytes): string {
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Frees one of the library's objects once `work` is done with it. */
export function consume<Owned extends { dispose: () => void }, Result>(
  owned: Owned,
  work: (owned: Owned) => Result,
): Result {
  try {
    return work(owned);
  } finally {
    owned.dispose();
  }
}

export function problemOf(error: unknown): Problem {
  if (!(error instanceof FavillaError)) return { message: messageOf(error) };
  const { file, path, line, column, reason } = error;
  return { file, path, line, column, message: path ? `${path}: ${reason}` : reason };
}

/** Throws the library's error if it is not an effect. */
export function compile(path: string, effect: unknown, files: Files): Effect {
  return Effect.from(effect, { path, files: (name) => files.get(name) });
}

function checked(path: string, effect: unknown, files: Files): JsonObject {
  return consume(compile(path, effect, files), (compiled) => asObject(compiled.toJSON()));
}

/** Keeps the text as it was typed. */
export function projectFromText(path: string, text: Bytes, files: Files): Project {
  return { path, effect: checked(path, parseJson(text, path), files), source: textOf(text), files };
}

export function projectFromEffect(path: string, edited: JsonObject, files: Files): Project {
  const effect = checked(path, edited, files);
  return { path, effect, source: layOut(effect), files };
}

/** Text that is refused stays, with its problem, beside the last effect that worked. */
export function withSource(project: Project, source: string): Project {
  try {
    return projectFromText(project.path, encode(source), project.files);
  } catch (error) {
    return { ...project, source, problem: problemOf(error) };
  }
}

export function emittersOf(effect: JsonObject): JsonObject[] {
  return asList(effect.emitters).map(asObject);
}

export function emitterName(emitter: Json, index: number): string {
  return asString(asObject(emitter).name) ?? `emitter${index}`;
}

export type NamedEmitter = JsonObject & { readonly name: string };

/** One with no name is called after its place, so a move would change its seed and its links. */
export function namedEmitters(effect: JsonObject): NamedEmitter[] {
  return emittersOf(effect).map((emitter, i) => ({ ...emitter, name: emitterName(emitter, i) }));
}

/** The things that an effect's fields refer to by name, by the field that holds them. */
export type Namespace = 'emitters' | 'palettes' | 'parameters' | 'decals';

export function namesIn(effect: JsonObject, namespace: Namespace): string[] {
  if (namespace === 'emitters') return emittersOf(effect).map(emitterName);
  return Object.keys(asObject(effect[namespace]));
}
