import type { Job } from '../../core/job.ts';
import { bytesOf } from '../../core/scalars.ts';
import { boundsOfPoints, emptyBounds, unionOf } from '../../geometry/bounds.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { sequence } from '../../geometry/records.ts';
import { gather } from '../../geometry/reorder.ts';
import { type Connectivity, connectivityOf } from '../../geometry/topology/surface.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { tidyCaps } from '../repair/holes/tidy-caps.ts';
import { nestTriangleLists } from '../repair/orient/nesting.ts';
import { cappedShells } from '../repair/shells/capped-shells.ts';
import { withoutFlaps } from '../repair/shells/open-sheets.ts';
import { CAP, type Polyhedron, pieceOf } from './solid.ts';
import { layersOf, uniteAll } from './unite-bodies.ts';

export interface MeshBodies {
  /** The input without the faces that repeat others, and with the cracks of rounding welded. */
  mesh: Mesh;
  /** The union of its parts, with their holes capped. */
  bodies: Polyhedron;
  /** Its open surfaces that hold nothing, such as a terrain or a stray triangle. */
  sheets: Polyhedron;
}

/**
 * A mesh as exact operations need it, read as Voxelize reads it: with seams welded, faces and parts turned outwards,
 * holes capped and overlapping parts united. Its points move by `shift`, and its faces are numbered from `firstFace`.
 */
export async function solidOfMesh(job: Job, given: Mesh, shift: Vec3 = [0, 0, 0], firstFace = 0): Promise<MeshBodies> {
  const { open, closed, shells, sheets: loose } = await cappedShells(job, await connectivityOf(job, given), tidyCaps);
  const whole: Polyhedron = {
    points: new Float64Array(closed.mesh.positions),
    indices: closed.points,
    faces: sequence(closed.points.length / 3, firstFace).fill(CAP, open.points.length / 3),
  };
  if (shift.some(Boolean)) for (let at = 0; at < whole.points.length; at++) whole.points[at] += shift[at % 3];

  const sheets = withoutFlaps(closed, loose, shells).flatMap((triangles) => [...triangles]);
  await job.advance('Finding parts', 0);
  const layers = layersOfShells(closed, shells).map((triangles) => pieceOf(whole, triangles));
  return { mesh: open.mesh, bodies: await uniteAll(job, layers), sheets: pieceOf(whole, sheets) };
}

/** The shells' triangles, as `~t` where one must turn, in sets of whole parts that do not overlap. */
function layersOfShells({ mesh, points }: Connectivity, shells: Uint32Array[]): number[][] {
  const { isInsideOut, partOfShell, partCount } = nestTriangleLists(mesh, shells);
  const bounds = Array.from({ length: partCount }, emptyBounds);
  for (const [shell, triangles] of shells.entries()) {
    const corners = new Uint32Array(gather(bytesOf(points), 12, triangles).buffer);
    bounds[partOfShell[shell]] = unionOf([bounds[partOfShell[shell]], boundsOfPoints(mesh.positions, corners)]);
  }
  const layerOfPart: number[][] = [];
  const layers = layersOf(bounds).map((parts) => {
    const layer: number[] = [];
    for (const part of parts) layerOfPart[part] = layer;
    return layer;
  });
  for (const [shell, triangles] of shells.entries())
    for (const triangle of triangles) layerOfPart[partOfShell[shell]].push(isInsideOut[shell] ? ~triangle : triangle);
  return layers;
}
