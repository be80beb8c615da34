import type { BufferGeometry, Material, Object3D, Texture } from 'three';
import type { Vec3 } from '../../compute/geometry/vector.ts';

/** A layer as three.js draws it. */
export interface LayerObject {
  object: Object3D;
  dispose(): void;
}

/** three.js multiplies its matrices in float64, so an object can sit at survey coordinates without losing precision. */
export function placed(
  object: Object3D & { geometry: BufferGeometry; material: Material },
  origin: Vec3,
  textures: Texture[] = [],
): LayerObject {
  object.position.set(...origin);
  // Culling would make three.js scan every vertex for its bounds, on the interface's thread.
  object.frustumCulled = false;
  return {
    object,
    dispose: () => {
      for (const resource of [object.geometry, object.material, ...textures]) resource.dispose();
    },
  };
}
