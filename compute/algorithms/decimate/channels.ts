import { asNumbers } from '../../core/scalars.ts';
import { fullBrightness, isColor, UV } from '../../geometry/attribute.ts';
import { areaVector, type Surface } from '../../geometry/distance/closest-point.ts';
import type { Mesh, MeshData } from '../../geometry/mesh.ts';
import { findAnchors } from './anchors.ts';
import type { DecimateSpace } from './space.ts';
import type { WorkMesh } from './work-mesh.ts';

/** A texture that slides by some distance costs as much as a surface that moves by this fraction of it. */
const UV_WEIGHT = 0.5;
/** A colour that is wholly wrong costs as much as a move by this fraction of an edge of the result. */
const COLOR_WEIGHT = 0.2;

/** Texture coordinates and colours as lengths, for each of the mesh's vertices and then for each of `extraWedges`. */
export function channelsOf(
  data: MeshData,
  mesh: Mesh,
  area: number,
  target: number,
  extraWedges: number[],
): Pick<WorkMesh, 'channels' | 'channelCount'> {
  const sources = mesh.columns.flatMap((column) => {
    const attribute = data.attributes.find(({ name }) => name === column.name);
    const count = column.name === UV && column.components === 2 ? 2 : isColor(column) ? 3 : 0;
    return attribute && count > 0
      ? [
          {
            count,
            stride: column.components,
            values: asNumbers(column.type, column.bytes),
            attribute,
          },
        ]
      : [];
  });
  const channelCount = sources.reduce((sum, { count }) => sum + count, 0);
  const channels = new Float32Array(channelCount * (data.vertexCount + extraWedges.length));
  let first = 0;
  for (const { count, stride, values, attribute } of sources) {
    const gain =
      count === 2
        ? UV_WEIGHT * Math.sqrt(area / textureArea(values, mesh.indices))
        : (COLOR_WEIGHT * Math.sqrt(area / target)) / fullBrightness(attribute);
    for (let wedge = 0; wedge * channelCount < channels.length; wedge++) {
      const vertex = wedge < data.vertexCount ? wedge : extraWedges[wedge - data.vertexCount];
      for (let c = 0; c < count; c++) {
        const value = gain * values[stride * vertex + c];
        channels[wedge * channelCount + first + c] = Number.isFinite(value) ? value : 0;
      }
    }
    first += count;
  }
  return { channels, channelCount };
}

/** A collapse moves a vertex, so before its channels are used again they are read off the original at its new place. */
export async function withChannelsOf(space: DecimateSpace, original: WorkMesh, mesh: WorkMesh): Promise<WorkMesh> {
  const { channelCount, wedges = mesh.indices } = mesh;
  if (channelCount === 0 || !mesh.sources) return mesh;
  const { firsts, triangles, fractions } = await findAnchors(space, original, mesh);
  const sources = original.wedges ?? original.indices;
  const channels = new Float32Array(channelCount * (mesh.wedges ? mesh.wedgeCount : mesh.sources.length));
  for (let corner = 0; corner < fractions.length; corner++) {
    const anchor = (corner / 3) | 0;
    const to = channelCount * wedges[firsts[anchor]];
    const from = channelCount * sources[3 * triangles[anchor] + (corner % 3)];
    for (let channel = 0; channel < channelCount; channel++)
      channels[to + channel] += fractions[corner] * original.channels[from + channel];
  }
  return { ...mesh, channels };
}

export function totalAreaOf(surface: Surface): number {
  const normal = new Float64Array(3);
  let sum = 0;
  for (let triangle = 0; 3 * triangle < surface.indices.length; triangle++)
    sum += areaVector(surface, triangle, normal);
  return sum / 2;
}

function textureArea(uvs: ArrayLike<number>, indices: Uint32Array): number {
  let sum = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const a = 2 * indices[at];
    const b = 2 * indices[at + 1];
    const c = 2 * indices[at + 2];
    sum += Math.abs((uvs[b] - uvs[a]) * (uvs[c + 1] - uvs[a + 1]) - (uvs[c] - uvs[a]) * (uvs[b + 1] - uvs[a + 1])) || 0;
  }
  return sum / 2;
}
