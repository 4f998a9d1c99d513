// The effect as the preview plays it, and what is wrong with the files that it draws with.
import { normalizePath, Shader, type Effect, type ShaderInput } from 'favilla';
import { asObject, type JsonObject } from '../document/json.ts';
import {
  compile,
  consume,
  emitterName,
  emittersOf,
  problemOf,
  type Files,
  type Problem,
  type Project,
} from '../document/project.ts';

/** It still runs, since its particles may be the parents of others that show. */
function outOfSight(emitter: JsonObject): JsonObject {
  const collision = { ...asObject(emitter.collision), decal: undefined };
  return { ...emitter, collision, render: { type: 'none' }, light: undefined };
}

export function compileForPreview(
  { path, effect, files }: Project,
  hidden: readonly string[],
): Effect {
  const emitters = emittersOf(effect).map((emitter, i) =>
    hidden.includes(emitterName(emitter, i)) ? outOfSight(emitter) : emitter,
  );
  return compile(path, { ...effect, emitters }, files);
}

function unknownInput({ kind, name, file, line }: ShaderInput): Problem {
  const message = `There is no ${kind} "${name}", so it reads ${kind === 'texture' ? 'white' : 'zero'}.`;
  return { file: file ?? undefined, line, message, isWarning: true };
}

/** What shaders read that their materials do not have. */
function unknownInputs(effect: Effect, files: Files): Problem[] {
  return effect.materials.flatMap((material) => {
    const path = normalizePath(material.shader ?? '');
    const text = files.get(path);
    try {
      const shader = text && Shader.parse(text, { path, files: (name) => files.get(name) });
      return shader ? consume(shader, () => shader.missingInputs(material).map(unknownInput)) : [];
    } catch {
      // It is reported as it is compiled.
      return [];
    }
  });
}

/** The errors from loading an effect's files, and then the warnings, each once. */
export function listProblems(errors: Error[], effect: Effect, files: Files): Problem[] {
  const problems = [...errors.map(problemOf), ...unknownInputs(effect, files)].map((problem) => ({
    ...problem,
    file: problem.file && normalizePath(problem.file),
  }));
  return [...new Map(problems.map((problem) => [JSON.stringify(problem), problem])).values()];
}
