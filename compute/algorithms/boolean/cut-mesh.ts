import type { MeshData } from '../../geometry/mesh.ts';
import { scale, subtract, type Vec3 } from '../../geometry/vector.ts';
import type { ComputeContext, Computed } from '../context.ts';
import { combine } from './combine.ts';
import { type BodiesAndSheets, changeReport, isEmpty, loadMeshSolid, storePieces } from './exact-solids.ts';
import { faceSourceOf } from './mesh-of-solid.ts';
import { halfSpace } from './shapes.ts';
import { boundsOfSolid, type Polyhedron } from './solid.ts';
import { trimSheets } from './trim-sheets.ts';

export const MISSED = 'the solid lies wholly behind the plane';

/**
 * Cuts only the triangles that the plane crosses. Manifold trims a band round the plane; the rest is copied, in linear
 * time.
 */
export async function cutMesh(
  context: ComputeContext,
  data: MeshData,
  at: Vec3,
  normal: Vec3,
  both: boolean,
): Promise<Computed> {
  const { job, clock } = context;
  const whole = await loadMeshSolid(context, data);
  const { bodies, sheets } = whole;
  const without = (direction: Vec3): Promise<BodiesAndSheets> => {
    const front = (solid: Polyhedron): Polyhedron =>
      halfSpace(subtract(at, data.origin), direction, boundsOfSolid(solid));
    return clock.time('cut', async () => ({
      bodies: bodies.faces.length > 0 ? await combine(job, bodies, front(bodies), 'subtract') : bodies,
      sheets: sheets.faces.length > 0 ? await trimSheets(job, sheets, front(sheets), 'outside') : sheets,
    }));
  };
  const store = (pieces: BodiesAndSheets): Promise<MeshData> =>
    storePieces(context, pieces, faceSourceOf(whole.mesh), data.origin);
  const kept = await without(normal);
  const result = { data: await store(kept), report: changeReport(context, whole, kept, 'removed', MISSED) };
  const offcut = both ? await without(scale(normal, -1)) : undefined;
  return offcut && !isEmpty(offcut) ? { ...result, extras: [{ suffix: 'offcut', data: await store(offcut) }] } : result;
}
