import { BufferGeometry, type Camera, Mesh, MeshBasicMaterial, type Scene, Sphere } from 'three';
import type { WebGLRenderer } from 'three';
import { ownMeshes } from './geometry.js';

type Draw = (renderer: WebGLRenderer, scene: Scene, camera: Camera) => void;

/** An empty mesh, which holds a place among three.js's transparent objects for us to draw in. */
export class Turn extends Mesh<BufferGeometry, MeshBasicMaterial> {
  constructor(draw: Draw) {
    super(new BufferGeometry(), new MeshBasicMaterial({ transparent: true }));
    this.geometry.boundingSphere = new Sphere();
    this.frustumCulled = false;
    this.layers.enableAll();
    ownMeshes.add(this);
    this.onBeforeRender = (renderer, scene, camera, _, material) => {
      // A pass with an override material, for normals or depth, has no use for us.
      if (material === this.material && !renderer.getContext().isContextLost()) {
        draw(renderer, scene, camera);
      }
    };
  }

  override raycast(): void {
    // It has nothing to hit.
  }

  release(): void {
    this.geometry.dispose();
    this.material.dispose();
  }
}
