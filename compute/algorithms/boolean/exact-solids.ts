// What Boolean, Plane cut and Hollow share when they work on a mesh's own triangles.

import { InputError } from '../../core/errors.ts';
import { buildMesh } from '../../geometry/build-mesh.ts';
import { loadMesh, type MeshData } from '../../geometry/mesh.ts';
import type { Report } from '../../geometry/report.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import type { ComputeContext } from '../context.ts';
import { warnOfCapArea } from '../voxelize/poor-solid.ts';
import { type FaceSource, meshOfSolid } from './mesh-of-solid.ts';
import { areaAndVolumeOf, CAP, type Polyhedron, pieceWhere, stitched } from './solid.ts';
import { type MeshBodies, solidOfMesh } from './solid-of-mesh.ts';

/** Of a volume or an area: a smaller change is rounding. */
const LEAST_CHANGE = 1e-12;

export type BodiesAndSheets = Pick<MeshBodies, 'bodies' | 'sheets'>;

/** Its points move by `shift`, and its faces are numbered from `firstFace`. */
export async function loadMeshSolid(
  { job, clock }: ComputeContext,
  data: MeshData,
  shift?: Vec3,
  firstFace?: number,
): Promise<MeshBodies> {
  const solid = await clock.time('close', async () =>
    solidOfMesh(job, await loadMesh(job.store, data), shift, firstFace),
  );
  const { bodies } = solid;
  if (bodies.faces.includes(CAP)) {
    const caps = areaAndVolumeOf(pieceWhere(bodies, (triangle) => bodies.faces[triangle] === CAP)).area;
    warnOfCapArea(job, caps, areaAndVolumeOf(bodies).area - caps);
  }
  return solid;
}

export function isEmpty({ bodies, sheets }: BodiesAndSheets): boolean {
  return bodies.faces.length + sheets.faces.length === 0;
}

export function storePieces(
  { job, clock }: ComputeContext,
  pieces: BodiesAndSheets,
  source: FaceSource,
  origin: Vec3,
): Promise<MeshData> {
  if (isEmpty(pieces)) throw new InputError('nothing is left to make a mesh of');
  return clock.time('attributes', async () => {
    const solid: Polyhedron = pieces.sheets.faces.length > 0 ? stitched([pieces.bodies, pieces.sheets]) : pieces.bodies;
    return buildMesh(job, await meshOfSolid(job, solid, source, origin));
  });
}

/** The volume that is left and the change in it. It warns with `miss` if nothing changed. */
export function changeReport(
  { job }: ComputeContext,
  before: BodiesAndSheets,
  after: BodiesAndSheets,
  change: 'removed' | 'added',
  miss: string,
): Report {
  const [was, is] = [before, after].map(({ bodies }) => areaAndVolumeOf(bodies).volume);
  const [had, has] = [before, after].map(({ sheets }) => areaAndVolumeOf(sheets).area);
  const isSame = Math.abs(is - was) <= LEAST_CHANGE * was;
  if (isSame && Math.abs(has - had) <= LEAST_CHANGE * had) job.warn(`nothing was ${change}: ${miss}`);
  return { volume: is, [`${change}Volume`]: isSame ? 0 : Math.abs(is - was) };
}

export const UNUSED_RESOLUTION = 'the resolution was not used: meshes are cut exactly';
