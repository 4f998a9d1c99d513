// Nodes that take their poses from objects.
import { Matrix4, type Object3D } from 'three';
import type { Instance } from '../instance.js';
import type { WorldNode } from '../node.js';
import type { World } from '../world.js';

interface Link {
  node: WorldNode;
  /** The node goes with the last of these, unless the user has been given it. */
  users: Instance[];
  isKept: boolean;
  /** The pose that the node was last given, and the world's count of restores then. */
  pose: Matrix4;
  restores: number;
}

/** False if the node has gone. */
function place(link: Link, object: Object3D): boolean {
  const { node, pose } = link;
  object.updateWorldMatrix(true, false);
  if (link.restores === node.world.restores && pose.equals(object.matrixWorld)) {
    return !link.isKept || node.isValid;
  }
  link.restores = node.world.restores;
  return node.setMatrix(pose.copy(object.matrixWorld).elements);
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
      link = {
        node: this.world.createNode(),
        users: [],
        isKept,
        pose: new Matrix4(),
        restores: -1,
      };
      this.#links.set(object, link);
    }
    link.isKept ||= isKept;
    place(link, object);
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
      if (!isUsed(link) || !place(link, object)) {
        link.node.destroy();
        this.#links.delete(object);
      }
    }
  }
}
