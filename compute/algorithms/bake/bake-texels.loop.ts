import { areaVector, closest, distanceToTriangle, type Surface } from '../../geometry/distance/closest-point.ts';
import { defineLoop } from '../../parallel/parallel-for.ts';
import { interpolateOnTriangle, locateTexel, type Texels } from '../atlas/texels.ts';
import { RAY_WORDS, type RayBatch } from '../spatial/ray-caster.ts';
import { Hemisphere, type Interleaving } from './ambient-occlusion.loop.ts';
import type { Pairing } from './pairing.ts';

/** Of the diagonal: how far above the surface its rays start, which is well clear of float32's rounding. */
const LIFT = 2e-5;
/** Many engines keep only a map's x and y, so no normal may lean past the tangent plane. */
const LEAST_RISE = 0.02;

/** Both meshes, in one frame and in shared memory, and a batch of texels. */
export interface Baking {
  texels: Texels;
  /** Its tangents are by corner. */
  low: Surface & { normals: Float32Array; tangents: Float32Array };
  high: Surface & { normals: Float32Array; cornerNormals: Uint32Array };
  pairing: Pairing;
  interleaving: Interleaving;
  batch: Uint32Array;
  /** One ray for each texel, from the light mesh along its normal. */
  projection: RayBatch;
  ambient: RayBatch;
  /** For each texel of the batch: the weights of its dense triangle's corners. */
  weights: Float64Array;
  normalMap: Uint8Array;
}

function dotOf(a: Float64Array, b: Float64Array): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/** Makes a vector a unit one, on the side of `towards`, or `towards` itself if it has no length. */
function orient(vector: Float64Array, towards: Float64Array): void {
  const size = Math.sqrt(dotOf(vector, vector));
  const factor = (dotOf(vector, towards) < 0 ? -1 : 1) / size;
  for (let axis = 0; axis < 3; axis++) vector[axis] = size > 0 ? factor * vector[axis] : towards[axis];
}

export const AIM_TEXELS = defineLoop('bake-texels:aim', ({ texels, low, batch, projection: { rays } }: Baking) => {
  const [point, normal] = [new Float64Array(3), new Float64Array(3)];
  return (first, end) => {
    for (let index = first; index < end; index++) {
      const triangle = locateTexel(texels, batch[index]);
      interpolateOnTriangle(low.positions, low.indices, triangle, point);
      interpolateOnTriangle(low.normals, low.indices, triangle, normal);
      const size = Math.sqrt(dotOf(normal, normal)) || 1;
      for (let axis = 0; axis < 3; axis++) {
        rays[RAY_WORDS * index + axis] = point[axis];
        rays[RAY_WORDS * index + 3 + axis] = normal[axis] / size;
      }
    }
  };
});

/** Writes the texels' normals and weights, and aims their ambient rays. */
export const SHADE_TEXELS = defineLoop('bake-texels:shade', (baking: Baking) => {
  const { texels, high, pairing, batch, weights } = baking;
  const { rays, hits } = baking.projection;
  const hemisphere = new Hemisphere(baking.interleaving);
  const [point, along, face, normal] = Array.from({ length: 4 }, () => new Float64Array(3));
  return (first, end) => {
    for (let index = first; index < end; index++) {
      const triangle = hits.triangles[2 * index];
      for (let axis = 0; axis < 3; axis++) {
        along[axis] = rays[RAY_WORDS * index + 3 + axis];
        point[axis] = rays[RAY_WORDS * index + axis] + hits.distances[2 * index + 1] * along[axis];
      }
      const gap = Math.sqrt(distanceToTriangle(high, triangle, point[0], point[1], point[2]));
      weights[3 * index] = 1 - closest.s - closest.t;
      weights[3 * index + 1] = closest.s;
      weights[3 * index + 2] = closest.t;
      // Over a hole in the dense mesh, the light one is all that is known of the shape.
      const isOverHole = gap > pairing.usualGap && pairing.isAtBorder[triangle] === 1;
      face.fill(0);
      normal.fill(0);
      if (!isOverHole) {
        interpolateOnTriangle(high.positions, high.indices, triangle, point);
        interpolateOnTriangle(high.normals, high.cornerNormals, triangle, normal);
        areaVector(high, triangle, face);
      }
      orient(face, along);
      orient(normal, face);
      for (let axis = 0; axis < 3; axis++) point[axis] += LIFT * pairing.diagonal * face[axis];
      const texel = batch[index];
      hemisphere.aim(texel % texels.size, Math.floor(texel / texels.size), point, face, baking.ambient.rays, index);
      writeNormal(baking, texel, along, normal);
    }
  };
});

/** The inverse of what a glTF viewer does, whose interpolated tangent is not quite square to its normal `n`. */
function writeNormal({ texels, low, normalMap }: Baking, texel: number, n: Float64Array, wanted: Float64Array): void {
  const at = 12 * locateTexel(texels, texel);
  const { s, t } = closest;
  const { tangents } = low;
  const tx = (1 - s - t) * tangents[at] + s * tangents[at + 4] + t * tangents[at + 8];
  const ty = (1 - s - t) * tangents[at + 1] + s * tangents[at + 5] + t * tangents[at + 9];
  const tz = (1 - s - t) * tangents[at + 2] + s * tangents[at + 6] + t * tangents[at + 10];
  const perLength = 1 / Math.sqrt(tx * tx + ty * ty + tz * tz);
  const skew = (tx * n[0] + ty * n[1] + tz * n[2]) * perLength;
  const onNormal = dotOf(wanted, n);
  const onTangent = (tx * wanted[0] + ty * wanted[1] + tz * wanted[2]) * perLength;
  const onBitangent =
    ((n[1] * tz - n[2] * ty) * wanted[0] + (n[2] * tx - n[0] * tz) * wanted[1] + (n[0] * ty - n[1] * tx) * wanted[2]) *
    perLength;
  const x = onTangent - skew * onNormal || 0;
  const y = tangents[at + 3] * onBitangent || 0;
  const z = Math.max(LEAST_RISE, onNormal - skew * onTangent || 0);
  const gain = 127.5 / Math.sqrt(x * x + y * y + z * z);
  normalMap[3 * texel] = 128 + gain * x;
  normalMap[3 * texel + 1] = 128 + gain * y;
  normalMap[3 * texel + 2] = 128 + gain * z;
}
