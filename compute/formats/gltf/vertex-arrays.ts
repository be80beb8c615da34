import type { Job } from '../../core/job.ts';
import { bytesOf } from '../../core/scalars.ts';
import { type Attribute, fullBrightness } from '../../geometry/attribute.ts';
import { completeNormals } from '../../geometry/complete-normals.ts';
import type { Mesh, MeshData } from '../../geometry/mesh.ts';
import { gather } from '../../geometry/reorder.ts';
import { readFloats, surfaceAttributesOf } from '../../geometry/surface-attributes.ts';
import { linearOfSrgb } from '../images/srgb.ts';
import { warnOfLostAttributes } from '../io/mesh-export.ts';

/** One attribute of all the vertices, as glTF stores it. */
export interface VertexArray {
  values: Float32Array | Uint16Array;
  components: number;
  /** Whether 65,535 stands for 1. */
  isNormalized?: boolean;
}

export interface VertexArrays {
  POSITION: VertexArray;
  NORMAL?: VertexArray;
  TANGENT?: VertexArray;
  TEXCOORD_0?: VertexArray;
  COLOR_0?: VertexArray;
}

export const UINT16_MAX = 65_535;

export async function vertexArraysOf(job: Job, data: MeshData, { positions, indices }: Mesh): Promise<VertexArrays> {
  const { color, normal, uv, others } = surfaceAttributesOf(data);
  warnOfLostAttributes(job, 'glTF', others);
  const floats = (attribute: Attribute): Promise<Float32Array> => readFloats(job.store, attribute, 0, data.vertexCount);
  const arrays: VertexArrays = { POSITION: { values: positions, components: 3 } };
  if (normal) {
    const values = await floats(normal);
    completeNormals(values, positions, indices);
    arrays.NORMAL = { values, components: 3 };
  }
  if (uv) {
    const values = await floats(uv);
    for (let at = 0; at < values.length; at++) {
      const value = Number.isFinite(values[at]) ? values[at] : 0;
      values[at] = at % 2 === 0 ? value : 1 - value;
    }
    arrays.TEXCOORD_0 = { values, components: 2 };
  }
  if (color) arrays.COLOR_0 = linearColors(await floats(color), color);
  return arrays;
}

/** The values of some vertices, in their order. */
export function valuesAt({ values, components }: VertexArray, vertices: Uint32Array): VertexArray['values'] {
  const { buffer } = gather(bytesOf(values), components * values.BYTES_PER_ELEMENT, vertices);
  return values instanceof Float32Array ? new Float32Array(buffer) : new Uint16Array(buffer);
}

/** glTF's colours are linear, and need 16 bits to keep the dark shades apart. */
function linearColors(stored: Float32Array, color: Attribute): VertexArray {
  const { components } = color;
  const full = fullBrightness(color);
  const values = new Uint16Array(stored.length);
  for (let at = 0; at < values.length; at++) {
    const level = Math.min(1, Math.max(0, stored[at] / full));
    values[at] = Math.round(UINT16_MAX * (at % components < 3 ? linearOfSrgb(level) : level));
  }
  return { values, components, isNormalized: true };
}
