import type { LoadOptions } from './effect.js';
import { atLine, FavillaError, messageOf } from './error.js';
import * as files from './files.js';
import * as c from './generated/c.js';
import type { FileContents } from './json.js';
import type { Material } from './material.js';
import { report } from './wasm/failure.js';
import { hookAddresses, withHook } from './wasm/hooks.js';
import * as m from './wasm/memory.js';
import { Owner } from './wasm/owner.js';

/** Something that a shader reads by name: a channel, a palette, a texture or a uniform. */
export interface ShaderInput extends Omit<c.ShaderInput, 'name'> {
  name: string;
}

export interface ShaderOptions {
  /** The shader's own path. It starts each message, and its includes are joined to it. */
  path?: string;
  /** Gives the files that it includes. */
  files?: files.ReadFileNow;
}

function load(path: string, read: files.ReadFileNow): number {
  function readFile(pathAt: number, bytes: number, failure: number): number {
    try {
      const contents = files.bytesOf(files.readNow(read, m.getString(pathAt) ?? ''));
      c.fv_bytes.write(bytes, { data: contents, size: contents.length });
      return 1;
    } catch (error) {
      // The core puts the path in front.
      const reason = error instanceof FavillaError ? error.reason : messageOf(error);
      report(new FavillaError('file', reason), failure);
      return 0;
    }
  }
  try {
    return withHook(readFile, (user) =>
      c.fv_shader_load(path, { read: hookAddresses().readFile, user }, null),
    );
  } catch (error) {
    throw error instanceof FavillaError ? atLine(error) : error;
  }
}

/** A material's own GLSL file, with all that it includes. Only a compiler can say if it is right. */
export class Shader extends Owner {
  /** Its own path, and then those of its includes. */
  readonly files: string[];
  readonly inputs: ShaderInput[];
  /** Rows of four floats that its uniforms take. */
  readonly valueCount: number;

  private constructor(address: number) {
    super(address, c.fv_shader_destroy);
    const info = c.fv_shader_info.read(c.fv_shader_get_info(address));
    this.files = m.getStrings(info.files, info.fileCount);
    this.inputs = m.getStructs(c.fv_shader_input, info.inputs, info.inputCount) as ShaderInput[];
    this.valueCount = info.valueCount;
  }

  static parse(contents: FileContents, options: ShaderOptions = {}): Shader {
    const { path = 'shader.glsl' } = options;
    const own = files.normalizePath(path);
    return new Shader(load(path, (name) => (name === own ? contents : options.files?.(name))));
  }

  static async load(source: string | URL, { read }: LoadOptions = {}): Promise<Shader> {
    const { path, contents } = await files.readFirst(source, read);
    const parse = (files: files.ReadFileNow): Shader => Shader.parse(contents, { path, files });
    return files.withFiles(read ?? files.readPath, parse);
  }

  /** The built-in material as a shader file, to copy and change. */
  static get builtinText(): string {
    return c.fv_builtin_shader_text() ?? '';
  }

  /** What it reads that the material lacks, which may be typos. */
  missingInputs(material: Material): ShaderInput[] {
    return this.inputs.filter(
      (input) => !input.hasDefault && c.fv_material_find_input(material.address, input) < 0,
    );
  }
}
