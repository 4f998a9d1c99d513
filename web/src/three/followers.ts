// Nodes that take their poses from objects.
import type { Object3D } from 'three';
import type { Instance } from '../instance.js';
import type { WorldNode } from '../node.js';
import type { World } from '../world.js';

interface Link {
  node: WorldNode;
  /** The node goes with the last of these, unless the user has been given it. */
  users: Instance[];
  isKept: boolean;
}

function place(node: WorldNode, object: Object3D): boolean {
  object.updateWorldMatrix(true, false);
  return node.setMatrix(object.matrixWorld.elements);
}

/** Drops the users that have gone, as far as the first that has not. */
function isUsed({ users, isKept }: Link): boolean {
  while (users.length > 0 && !users[0].isValid) {
    users.shift();
  }
  return isKept || users.length > 0;
}

export class Followers {
  readonly #links = new Map<Object3D, Link>();

  constructor(private readonly world: World) {}

  nodeOf(object: Object3D, isKept: boolean): WorldNode {
    let link = this.#links.get(object);
    if (!link?.node.isValid) {
      link = { node: this.world.createNode(), users: [], isKept };
      this.#links.set(object, link);
    }
    link.isKept ||= isKept;
    place(link.node, object);
    return link.node;
  }

  noteUser(object: Object3D, instance: Instance): void {
    const link = this.#links.get(object);
    // A sweep whenever the count has doubled, for those behind one that plays for ever.
    if (link && Number.isInteger(Math.log2(link.users.push(instance)))) {
      link.users = link.users.filter((user) => user.isValid);
    }
  }

  update(): void {
    for (const [object, link] of this.#links) {
      if (!isUsed(link) || !place(link.node, object)) {
        link.node.destroy();
        this.#links.delete(object);
      }
    }
  }
}
