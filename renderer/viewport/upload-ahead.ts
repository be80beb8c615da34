import {
  BufferAttribute,
  BufferGeometry,
  Camera,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  Sphere,
  type WebGLRenderer,
} from 'three';

const LARGE_BYTES = 4 * 2 ** 20;
const NO_POSITION = new BufferAttribute(new Float32Array(3), 3);
const NO_INDEX = new BufferAttribute(new Uint32Array(3), 1);
const NO_CAMERA = new Camera();

/** three.js uploads an array when it is first drawn, so this draws none of it. */
const carrier = Object.assign(new Mesh(new BufferGeometry(), new MeshBasicMaterial()), { frustumCulled: false });
carrier.geometry.setDrawRange(0, 0);
// Without bounds, three.js would scan every vertex for them.
carrier.geometry.boundingSphere = new Sphere();

/** Sends a mesh's large arrays to the GPU one at a time. All in its first frame would hold up the interface. */
export async function uploadAhead(renderer: WebGLRenderer, object: Object3D): Promise<void> {
  const geometries = [object, ...object.children].flatMap((part) =>
    part instanceof Mesh ? [part.geometry as BufferGeometry] : [],
  );
  const indices: unknown[] = geometries.map(({ index }) => index);
  for (const attribute of new Set(
    geometries.flatMap(({ attributes, index }) => [...Object.values(attributes), index]),
  )) {
    if (!attribute || attribute.array.byteLength < LARGE_BYTES) continue;
    await new Promise((resolve) => setTimeout(resolve, 20));
    if (indices.includes(attribute)) carry(renderer, NO_POSITION, attribute as BufferAttribute);
    else carry(renderer, attribute as BufferAttribute, NO_INDEX);
    // The carrier must not keep the array alive.
    carry(renderer, NO_POSITION, NO_INDEX);
  }
}

function carry(renderer: WebGLRenderer, position: BufferAttribute, index: BufferAttribute): void {
  carrier.geometry.setAttribute('position', position).setIndex(index);
  renderer.render(carrier, NO_CAMERA);
}
