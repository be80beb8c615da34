import {
  BufferAttribute,
  BufferGeometry,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  Sphere,
  type WebGLRenderer,
} from 'three';
import { bytesOf } from '../../compute/core/scalars.ts';
import { untilFinished } from './fence.ts';
import { NO_CAMERA } from './offscreen.ts';

const PIECE_BYTES = 2 * 2 ** 20;
const NO_POSITION = new BufferAttribute(new Float32Array(3), 3);
const NO_INDEX = new BufferAttribute(new Uint32Array(3), 1);

/** three.js makes an array's buffer when it is first drawn, so this draws none of it. */
const carrier = Object.assign(new Mesh(new BufferGeometry(), new MeshBasicMaterial()), { frustumCulled: false });
carrier.geometry.setDrawRange(0, 0);
// Without bounds, three.js would scan every vertex for them.
carrier.geometry.boundingSphere = new Sphere();

/** Sends an object's large arrays to the GPU in pieces. A whole one in its first frame would hold up the interface. */
export async function uploadAhead(renderer: WebGLRenderer, object: Object3D): Promise<void> {
  const gl = renderer.getContext() as WebGL2RenderingContext;
  const geometries = [object, ...object.children].flatMap((part) =>
    'geometry' in part ? [part.geometry as BufferGeometry] : [],
  );
  const indices: unknown[] = geometries.map(({ index }) => index);
  for (const attribute of new Set(
    geometries.flatMap(({ attributes, index }) => [...Object.values(attributes), index]),
  )) {
    if (!(attribute instanceof BufferAttribute) || attribute.array.byteLength <= PIECE_BYTES) continue;
    renderer.compile(carrier, NO_CAMERA);
    await untilFinished(gl);
    const buffer = bufferFor(renderer, attribute, indices.includes(attribute));
    const bytes = bytesOf(attribute.array);
    // With a lost context there is no buffer, and three.js starts afresh when it comes back.
    for (let at = 0; at < bytes.length && buffer && !gl.isContextLost(); at += PIECE_BYTES) {
      gl.bindBuffer(gl.COPY_WRITE_BUFFER, buffer);
      if (at === 0) gl.bufferData(gl.COPY_WRITE_BUFFER, bytes.length, gl.STATIC_DRAW);
      gl.bufferSubData(gl.COPY_WRITE_BUFFER, at, bytes.subarray(at, at + PIECE_BYTES));
      gl.bindBuffer(gl.COPY_WRITE_BUFFER, null);
      await untilFinished(gl);
    }
  }
}

/** The buffer that three.js will draw the attribute from. It is shown only a few values, so it copies no more. */
function bufferFor(renderer: WebGLRenderer, attribute: BufferAttribute, isIndex: boolean): WebGLBuffer | undefined {
  const gl = renderer.getContext();
  const { array } = attribute;
  let buffer: WebGLBuffer | undefined;
  attribute.array = array.subarray(0, 12);
  attribute.onUpload(() => {
    buffer = gl.getParameter(isIndex ? gl.ELEMENT_ARRAY_BUFFER_BINDING : gl.ARRAY_BUFFER_BINDING);
  });
  carry(renderer, isIndex ? NO_POSITION : attribute, isIndex ? attribute : NO_INDEX);
  attribute.onUpload(() => undefined).array = array;
  // The carrier must not keep the array alive.
  carry(renderer, NO_POSITION, NO_INDEX);
  return buffer;
}

function carry(renderer: WebGLRenderer, position: BufferAttribute, index: BufferAttribute): void {
  carrier.geometry.setAttribute('position', position).setIndex(index);
  renderer.render(carrier, NO_CAMERA);
}
