import type { Job } from '../../core/job.ts';
import { getBlob } from '../../core/store.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import { readFloats, surfaceAttributesOf } from '../../geometry/surface-attributes.ts';
import type { Destination } from '../format.ts';
import { inRuns, loadExportShape, warnOfLostAttributes, warnOfLostMaterialParts } from '../io/mesh-export.ts';
import { colorOfMaterial, vertexColorsOf } from '../io/packed-colors.ts';
import type { PackedColor } from '../io/palette.ts';
import { sharePositions } from '../io/shared-positions.ts';
import { appendText, vertexText } from '../text/write-text.ts';

function colorWords([rgb, alpha]: PackedColor): string {
  return ` ${rgb >> 16} ${(rgb >> 8) & 255} ${rgb & 255} ${alpha}`;
}

/** Vertex colours make it COFF, and normals NOFF. Without vertex colours, each face has its material's. */
export async function writeOff(job: Job, data: MeshData, { sink }: Destination): Promise<void> {
  const { positions, indices, origin } = await loadExportShape(job.store, data);
  const { color, normal, uv, others } = surfaceAttributesOf(data);
  const { materials = [], vertexCount, triangleCount } = data;
  warnOfLostAttributes(job, 'OFF', uv ? [uv, ...others] : others);
  warnOfLostMaterialParts(job, 'OFF', materials, color ? [] : ['colours']);
  const colorOf = color && (await vertexColorsOf(job.store, color, vertexCount));
  const normals = normal && (await readFloats(job.store, normal, 0, vertexCount));
  // Seams that only the lost texture coordinates made are closed again.
  const shared = uv && !color && !normal ? sharePositions(positions) : undefined;
  const rowCount = shared?.vertices.length ?? vertexCount;

  await appendText(sink, `${color ? 'C' : ''}${normal ? 'N' : ''}OFF\n${rowCount} ${triangleCount} 0\n`);
  await inRuns(job, rowCount, [0, 0.5], (first, end) => {
    let text = '';
    for (let row = first; row < end; row++) {
      const vertex = shared ? shared.vertices[row] : row;
      text += vertexText(positions, vertex, origin);
      if (normals) text += ` ${vertexText(normals, vertex, [0, 0, 0])}`;
      text += `${colorOf ? colorWords(colorOf(vertex)) : ''}\n`;
    }
    return appendText(sink, text);
  });

  const hasFaceColors = !color && materials.some((material) => material.color.some((value) => value !== 1));
  const faceColors = hasFaceColors ? materials.map((material) => colorWords(colorOfMaterial(material))) : [];
  const triangleMaterials = data.triangleMaterials && (await getBlob(job.store, data.triangleMaterials, Uint16Array));
  const corner = (at: number): number => (shared ? shared.places[indices[at]] : indices[at]);
  await inRuns(job, triangleCount, [0.5, 1], (first, end) => {
    let text = '';
    for (let triangle = first, at = 3 * first; triangle < end; triangle++, at += 3) {
      text += `3 ${corner(at)} ${corner(at + 1)} ${corner(at + 2)}${faceColors[triangleMaterials?.[triangle] ?? 0] ?? ''}\n`;
    }
    return appendText(sink, text);
  });
}
