import type { FavillaError } from '../../error.js';
import type * as c from '../../generated/c.js';
import type { Attribute, BlendFactors, Pipeline, ShaderStage } from '../../pipeline.js';
import { BLOCKS, type Context, FIRST_OWN_UNIT, UNITS } from './context.js';

/** A compiled pipeline. */
export interface Program {
  program: WebGLProgram;
  attributes: Attribute[];
  blend: BlendFactors;
  needs: c.Need[];
}

interface Compiled {
  program: WebGLProgram;
  complaint?: { stage: ShaderStage; log: string };
}

/** Live editing makes programs without end. Past this many, all go, and those in use come back. */
const MOST_PROGRAMS = 1024;

function bindInputs({ gl, state }: Context, program: WebGLProgram, { shader }: Pipeline): void {
  state.useProgram(program);
  for (const [name, binding] of Object.entries(BLOCKS)) {
    const index = gl.getUniformBlockIndex(program, name);
    if (index !== gl.INVALID_INDEX) {
      gl.uniformBlockBinding(program, index, binding);
    }
  }
  for (const [name, unit] of Object.entries(UNITS)) {
    gl.uniform1i(gl.getUniformLocation(program, name), unit);
  }
  for (const { name, slot } of shader?.inputs.filter(({ kind }) => kind === 'texture') ?? []) {
    gl.uniform1i(gl.getUniformLocation(program, name), FIRST_OWN_UNIT + slot);
  }
}

function compile(context: Context, pipeline: Pipeline): Compiled {
  const { gl } = context;
  const program = gl.createProgram();
  const stages = (['vertex', 'fragment'] as const).map((stage) => {
    const type = stage === 'vertex' ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER;
    const shader = gl.createShader(type) as WebGLShader;
    gl.shaderSource(shader, pipeline.source(stage));
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return { stage, shader };
  });
  gl.linkProgram(program);
  let complaint: Compiled['complaint'];
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) {
    bindInputs(context, program, pipeline);
  } else {
    const failed = stages.find(({ shader }) => !gl.getShaderParameter(shader, gl.COMPILE_STATUS));
    const log = failed ? gl.getShaderInfoLog(failed.shader) : gl.getProgramInfoLog(program);
    complaint = { stage: failed?.stage ?? 'fragment', log: log ?? '' };
  }
  stages.forEach(({ shader }) => gl.deleteShader(shader));
  return { program, complaint };
}

export class Programs {
  readonly #compiled = new Map<bigint, Compiled>();
  readonly #pipelines = new Map<bigint, Program & Compiled>();

  constructor(private readonly context: Context) {}

  /** The pipeline compiled, or why it cannot be. */
  get(pipeline: Pipeline): Program | FavillaError {
    const { key } = pipeline;
    let found = this.#pipelines.get(key);
    if (!found) {
      const { programKey, attributes, blend, needs } = pipeline;
      const compiled = this.#compiled.get(programKey) ?? compile(this.context, pipeline);
      found = { ...compiled, attributes, blend, needs };
      this.#compiled.set(programKey, compiled);
      this.#pipelines.set(key, found);
    }
    return found.complaint ? pipeline.explain(found.complaint.stage, found.complaint.log) : found;
  }

  /** Between draws. */
  trim(): void {
    if (this.#compiled.size > MOST_PROGRAMS) {
      this.dispose();
    }
  }

  dispose(): void {
    this.#compiled.forEach(({ program }) => this.context.gl.deleteProgram(program));
    this.#compiled.clear();
    this.#pipelines.clear();
  }
}

export function pointAttribute(
  gl: WebGL2RenderingContext,
  attribute: Attribute,
  start: number,
): void {
  const { location, components, type, stride, offset } = attribute;
  if (type === 'float' || type === 'half') {
    const format = type === 'float' ? gl.FLOAT : gl.HALF_FLOAT;
    gl.vertexAttribPointer(location, components, format, false, stride, start + offset);
  } else {
    const format = type === 'uint16' ? gl.UNSIGNED_SHORT : gl.UNSIGNED_INT;
    gl.vertexAttribIPointer(location, components, format, stride, start + offset);
  }
}
