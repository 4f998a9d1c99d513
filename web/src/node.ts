import * as c from './generated/c.js';
import { Handle, idIn } from './handle.js';
import { fromMatrix, type MatrixLike, toMatrix, toTransform, type Transform } from './math.js';
import { written } from './wasm/memory.js';

export interface NodeOptions extends Transform {
  /** The root, unless it is given. */
  parent?: WorldNode;
  /** For effects that say `"space": { "node": name }`. It must be unique in the world. */
  name?: string;
}

/** A frame in a world's tree: a level, a train, a hand. */
export class WorldNode extends Handle {
  get isValid(): boolean {
    return c.fv_node_is_valid(this.world.address, this.id);
  }

  /** Null for the root. */
  get parent(): WorldNode | null {
    return this.world.handles.nodes.find(c.fv_node_parent(this.world.address, this.id));
  }

  /** Its pose in the root's frame, or undefined once it has gone. */
  get worldMatrix(): number[] | undefined {
    const { address } = this.world;
    const matrix = written(c.fv_matrix, (at) => c.fv_node_world_matrix(address, this.id, at));
    return matrix && fromMatrix(matrix);
  }

  /** Sets the pose in the parent. The next step spreads its births along the way there. */
  setTransform(transform: Transform): boolean {
    return this.check(c.fv_node_set_transform(this.world.address, this.id, toTransform(transform)));
  }

  /** The same, for a pose that may be sheared. */
  setMatrix(matrix: MatrixLike): boolean {
    return this.check(c.fv_node_set_matrix(this.world.address, this.id, toMatrix(matrix)));
  }

  /** Sets the pose with no path to it, and so no streak of births. */
  teleport(transform: Transform): boolean {
    return this.check(c.fv_node_teleport(this.world.address, this.id, toTransform(transform)));
  }

  /** Keeps its pose in the root's frame. Null is the root. */
  setParent(parent: WorldNode | null): boolean {
    return this.check(c.fv_node_set_parent(this.world.address, this.id, idIn(this.world, parent)));
  }

  setName(name: string | null): boolean {
    return this.check(c.fv_node_set_name(this.world.address, this.id, name));
  }

  /** Hands its children and particles to its parent, with nothing moving on screen. */
  destroy(): boolean {
    return this.check(c.fv_node_destroy(this.world.address, this.id));
  }
}
