// Each batch of decals keeps its geometry in buffers of its own, which follow its changes.
import type {
  DecalArray,
  DecalBatch,
  DecalChange,
  DecalList,
  DecalVersion,
} from '../../decal-list.js';
import type { Attribute } from '../../pipeline.js';
import { pointAttribute } from './programs.js';

interface Buffers {
  version: DecalVersion;
  vertexArray: WebGLVertexArrayObject | null;
  arrays: Map<DecalArray, WebGLBuffer>;
  indices: WebGLBuffer | null;
}

export class DecalBuffers {
  readonly #batches = new Map<bigint, Buffers>();

  constructor(private readonly gl: WebGL2RenderingContext) {}

  /** Binds the batch's vertex array, up to date. */
  use(batch: DecalBatch, attributes: Attribute[]): void {
    const empty: Buffers = { version: {}, vertexArray: null, arrays: new Map(), indices: null };
    const buffers = this.#batches.get(batch.id) ?? empty;
    this.#batches.set(batch.id, buffers);
    this.gl.bindVertexArray(buffers.vertexArray);
    for (const change of batch.changes(buffers.version)) {
      if (change.isWhole) {
        this.#renew(buffers, batch, attributes);
      }
      this.#upload(buffers, batch, change);
    }
  }

  /** Frees those of batches that have gone, or with no list all. */
  sweep(list?: DecalList): void {
    const listed = new Set(list && [...list.batches.map(({ id }) => id), ...list.hiddenIds]);
    for (const [id, buffers] of this.#batches) {
      if (!listed.has(id)) {
        this.#delete(buffers);
        this.#batches.delete(id);
      }
    }
  }

  #renew(buffers: Buffers, batch: DecalBatch, attributes: Attribute[]): void {
    const { gl } = this;
    this.#delete(buffers);
    gl.bindVertexArray((buffers.vertexArray = gl.createVertexArray()));
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, (buffers.indices = gl.createBuffer()));
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, 4 * batch.indexCapacity, gl.DYNAMIC_DRAW);
    for (const name of new Set(attributes.map(({ source }) => source as DecalArray))) {
      const buffer = gl.createBuffer();
      buffers.arrays.set(name, buffer);
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, batch.strideOf(name) * batch.vertexCapacity, gl.DYNAMIC_DRAW);
      for (const attribute of attributes.filter(({ source }) => source === name)) {
        pointAttribute(gl, attribute, 0);
        gl.enableVertexAttribArray(attribute.location);
      }
    }
  }

  #upload({ arrays }: Buffers, batch: DecalBatch, change: DecalChange): void {
    const { gl } = this;
    const { firstVertex, vertexCount, firstIndex, indexCount } = change;
    for (const [name, buffer] of arrays) {
      const [bytes, stride] = [batch.array(name), batch.strideOf(name)];
      if (bytes && vertexCount > 0) {
        gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
        const start = stride * firstVertex;
        gl.bufferSubData(gl.ARRAY_BUFFER, start, bytes, start, stride * vertexCount);
      }
    }
    if (indexCount > 0) {
      gl.bufferSubData(
        gl.ELEMENT_ARRAY_BUFFER,
        4 * firstIndex,
        batch.indices,
        firstIndex,
        indexCount,
      );
    }
  }

  #delete({ vertexArray, arrays, indices }: Buffers): void {
    this.gl.deleteVertexArray(vertexArray);
    this.gl.deleteBuffer(indices);
    arrays.forEach((buffer) => this.gl.deleteBuffer(buffer));
    arrays.clear();
  }
}
