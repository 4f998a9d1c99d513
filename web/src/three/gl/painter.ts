// Draws lists in the middle of three.js's own drawing, with the core's shaders.
import type { WebGLRenderer } from 'three';
import type { DecalBatch, DecalList } from '../../decal-list.js';
import type { Batch, DrawList, Stream } from '../../draw-list.js';
import type { FavillaError } from '../../error.js';
import type { Material } from '../../material.js';
import type { Context } from './context.js';
import { DecalBuffers } from './decal-buffers.js';
import { MESH_LOCATIONS } from './meshes.js';
import { type Call, outputFlags, Pass, type View } from './pass.js';
import { pointAttribute } from './programs.js';
import { Setups, type Shared } from './setups.js';

/** All that one `Effects` keeps in one WebGL context. */
export class Painter {
  readonly context: Context;
  readonly #setups: Setups;
  readonly #pass: Pass;
  readonly #decals: DecalBuffers;
  readonly #vertexArray: WebGLVertexArrayObject;
  readonly #records: WebGLBuffer;
  /** A bit for each location that is enabled, and for each that advances with vertices. */
  #locations = 0;
  #vertexLocations = 0;

  constructor(renderer: WebGLRenderer, shared: Shared) {
    const gl = renderer.getContext() as WebGL2RenderingContext;
    this.context = { renderer, gl, state: renderer.state };
    this.#setups = new Setups(this.context, shared);
    this.#pass = new Pass(this.context, shared, this.#setups);
    this.#decals = new DecalBuffers(gl);
    this.#vertexArray = gl.createVertexArray();
    this.#records = gl.createBuffer();
  }

  /** Compiles and uploads for the render target that is set, and returns what failed. */
  prepare(materials: Material[]): FavillaError[] {
    const errors: FavillaError[] = [];
    const flags = outputFlags(this.context.renderer);
    this.#withVertexArray(() => {
      for (const material of materials.filter(({ type }) => type !== 'none')) {
        this.#setups.find(material, flags, (error) => errors.push(error));
      }
    });
    return errors;
  }

  drawParticles(list: DrawList, view: View): void {
    const { gl } = this.context;
    this.#withVertexArray(() => {
      gl.bindBuffer(gl.ARRAY_BUFFER, this.#records);
      gl.bufferData(gl.ARRAY_BUFFER, list.data, gl.STREAM_DRAW);
      this.#pass.run(list.batches, view, (call) => this.#drawBatch(call));
    });
  }

  /** `batches` are those of the list to draw. */
  drawDecals(list: DecalList, batches: DecalBatch[], view: View): void {
    const { gl } = this.context;
    this.#decals.sweep(list);
    if (batches.length === 0) {
      return;
    }
    this.#withVertexArray(() =>
      this.#pass.run(batches, view, (call) => {
        const { firstIndex, indexCount, clockwise } = call.batch;
        this.#decals.use(call.batch, call.setup.attributes);
        this.#pass.use(call, clockwise ? 'clockwise' : 'anticlockwise');
        gl.drawElements(gl.TRIANGLES, indexCount - firstIndex, gl.UNSIGNED_INT, 4 * firstIndex);
        this.#count(indexCount - firstIndex, 1);
      }),
    );
  }

  dispose(): void {
    this.#pass.dispose();
    this.#setups.dispose();
    this.#decals.sweep();
    this.context.gl.deleteVertexArray(this.#vertexArray);
    this.context.gl.deleteBuffer(this.#records);
  }

  /** three.js remembers which one it bound last. */
  #withVertexArray(work: () => void): void {
    const { gl } = this.context;
    const theirs = gl.getParameter(gl.VERTEX_ARRAY_BINDING) as WebGLVertexArrayObject | null;
    gl.bindVertexArray(this.#vertexArray);
    try {
      work();
    } finally {
      gl.bindVertexArray(theirs);
    }
  }

  #drawBatch(call: Call<Batch>): void {
    const { gl, state } = this.context;
    const { batch, setup } = call;
    // Where it is not opaque, a closed mesh's far side could be drawn over its near side.
    this.#pass.use(call, setup.mesh?.isClosed ? 'anticlockwise' : 'both');

    // WebGL has no base instance, so each batch moves the pointers.
    let locations = 0;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#records);
    for (const attribute of setup.attributes) {
      pointAttribute(gl, attribute, batch.offsetOf(attribute.source as Stream));
      locations |= 1 << attribute.location;
    }
    this.#useLocations(locations, setup.mesh ? MESH_LOCATIONS : 0);
    if (!setup.mesh) {
      const quads = batch.count - Number(setup.material.type === 'ribbon');
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, quads);
      this.#count(6, quads);
      return;
    }

    const indexCount = setup.mesh.source.indices.length;
    const draw = (program: WebGLProgram, writesDepth: boolean): void => {
      state.useProgram(program);
      state.buffers.depth.setMask(writesDepth);
      gl.drawElementsInstanced(gl.TRIANGLES, indexCount, gl.UNSIGNED_INT, 0, batch.count);
      this.#count(indexCount, batch.count);
    };
    this.#setups.meshes.use(setup.mesh);
    if (setup.opaqueProgram) {
      draw(setup.opaqueProgram, true);
    }
    draw(setup.program, false);
  }

  /** Some locations advance with each vertex of a mesh, and with each instance of a ribbon. */
  #useLocations(perInstance: number, perVertex: number): void {
    const { gl } = this.context;
    const locations = perInstance | perVertex;
    const changed = (this.#locations ^ locations) | (this.#vertexLocations ^ perVertex);
    for (let location = 0; changed >> location; location++) {
      const bit = 1 << location;
      if (changed & locations & bit) {
        gl.enableVertexAttribArray(location);
        gl.vertexAttribDivisor(location, bit & perVertex ? 0 : 1);
      } else if (changed & bit) {
        gl.disableVertexAttribArray(location);
      }
    }
    this.#locations = locations;
    this.#vertexLocations = perVertex;
  }

  /** Adds a call to `renderer.info`. */
  #count(indices: number, instances: number): void {
    this.context.renderer.info.update(indices, this.context.gl.TRIANGLES, instances);
  }
}
