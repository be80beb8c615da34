import type { Job } from '../../core/job.ts';
import { dataViewOf } from '../../core/scalars.ts';
import { rounded } from '../../core/wording.ts';
import { grainOf } from '../../geometry/far-pieces.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import { cross, length, scale, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import type { Destination } from '../format.ts';
import type { ByteSink } from '../io/files.ts';
import { type ExportShape, float32Loss, inRuns, loadExportShape, warnOfLostAttributes } from '../io/mesh-export.ts';
import { appendText, vertexText } from '../text/write-text.ts';
import { STL_HEADER_BYTES, STL_TRIANGLE_BYTES } from './signature.ts';

/** Of a typical edge. Binary STL is float32, which at survey coordinates has steps of half a metre. */
const HARMFUL_ROUNDING = 0.001;

export async function writeStl(job: Job, data: MeshData, { sink, text }: Destination): Promise<void> {
  warnOfLostAttributes(job, 'STL', data.attributes);
  if (data.materials) job.warn('STL cannot hold materials or textures; GLB and OBJ can');
  const mesh = await loadExportShape(job.store, data);
  const loss = text ? 0 : float32Loss(mesh);
  const isSpoilt = loss > HARMFUL_ROUNDING * grainOf({ points: mesh.positions, indices: mesh.indices }).edge;
  if (isSpoilt)
    job.warn(`written as text, since binary STL would round these coordinates by up to ${rounded(loss, 2)}`);
  else if (loss > 0)
    job.warn(`binary STL rounds these coordinates by up to ${rounded(loss, 2)}; PLY and OBJ keep them`);
  await (text || isSpoilt ? writeText : writeBinary)(job, mesh, sink);
}

async function writeBinary(job: Job, mesh: ExportShape, sink: ByteSink): Promise<void> {
  const { positions, indices, origin } = mesh;
  const header = new Uint8Array(STL_HEADER_BYTES);
  new TextEncoder().encodeInto('Meshwright', header);
  dataViewOf(header).setUint32(80, indices.length / 3, true);
  await sink.append(header);
  await inRuns(job, indices.length / 3, [0, 1], (first, end) => {
    const bytes = new Uint8Array((end - first) * STL_TRIANGLE_BYTES);
    const view = dataViewOf(bytes);
    for (let triangle = first, at = 0; triangle < end; triangle++, at += STL_TRIANGLE_BYTES) {
      const normal = unitNormal(mesh, triangle);
      for (let axis = 0; axis < 3; axis++) {
        view.setFloat32(at + 4 * axis, normal[axis], true);
        for (let corner = 0; corner < 3; corner++) {
          view.setFloat32(
            at + 12 + 12 * corner + 4 * axis,
            origin[axis] + positions[3 * indices[3 * triangle + corner] + axis],
            true,
          );
        }
      }
    }
    return sink.append(bytes);
  });
}

async function writeText(job: Job, mesh: ExportShape, sink: ByteSink): Promise<void> {
  await appendText(sink, 'solid Meshwright\n');
  await inRuns(job, mesh.indices.length / 3, [0, 1], (first, end) => {
    let text = '';
    for (let triangle = first; triangle < end; triangle++) {
      const normal = unitNormal(mesh, triangle).map((component) => rounded(component));
      text += `facet normal ${normal.join(' ')}\n outer loop\n`;
      for (let at = 3 * triangle; at < 3 * triangle + 3; at++) {
        text += `  vertex ${vertexText(mesh.positions, mesh.indices[at], mesh.origin)}\n`;
      }
      text += ' endloop\nendfacet\n';
    }
    return appendText(sink, text);
  });
  await appendText(sink, 'endsolid Meshwright\n');
}

/** Zero for a triangle of no area. */
function unitNormal({ positions, indices }: ExportShape, triangle: number): Vec3 {
  const a = vectorAt(positions, indices[3 * triangle]);
  const b = vectorAt(positions, indices[3 * triangle + 1]);
  const c = vectorAt(positions, indices[3 * triangle + 2]);
  const normal = cross(subtract(b, a), subtract(c, a));
  return scale(normal, 1 / (length(normal) || 1));
}
