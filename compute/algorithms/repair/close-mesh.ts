import type { Job } from '../../core/job.ts';
import { extentOfMesh } from '../../geometry/extent.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { gatherWords } from '../../geometry/reorder.ts';
import { type WeldedSurface, weldedOf } from '../../geometry/topology/surface.ts';
import { type Caps, spanBorder } from './holes/span-border.ts';
import { turnedPoints, turnTriangle } from './orient/agree-faces.ts';
import { agreedSurface } from './orient/agreed-surface.ts';
import { nestShells } from './orient/nesting.ts';
import { shellsOf } from './shells/shells.ts';

/** A surface with no border that faces out of its solid, so that it winds a whole number of times round any point. */
export interface ClosedMesh extends Pick<Mesh, 'origin' | 'bounds' | 'positions' | 'indices' | 'triangleMaterials'> {
  /** The mesh's own vertices and triangles come first, and then the caps'. */
  ownTriangles: number;
  /** Parts are numbered from the largest to the smallest. The wall of a cavity belongs to the part around it. */
  partOfVertex: Uint32Array;
  partCount: number;
  /** Where parts overlap, the volume counts twice. */
  volume: number;
  turnedTriangles: number;
  openEdges: number;
}

/**
 * Drops repeated faces, turns flipped faces and inside-out parts, and caps holes and cracks. Time is linear in the
 * triangles, and a mesh that is sound already never has its edges found.
 */
export async function closeMesh(job: Job, mesh: Mesh): Promise<ClosedMesh> {
  const { surface, turns, border } = await agreedSurface(job, await weldedOf(job, mesh));
  const turned = { ...surface, points: turnedPoints(surface.points, turns) };
  const diagonal = border.count > 0 ? extentOfMesh(mesh).diagonal : 0;
  const caps = await spanBorder(job, { positions: mesh.positions, indices: turned.points }, border, diagonal);
  const { sameAs, ...closed } =
    border.count > 0
      ? withCaps(turned, caps)
      : { positions: mesh.positions, indices: turned.points, sameAs: turned.pointOfVertex };

  await job.advance('Finding parts', 0);
  const shells = shellsOf(closed, sameAs);
  const shellOf = (triangle: number): number => shells.shellOfVertex[closed.indices[3 * triangle]];
  await job.advance('Finding parts', 0.5);
  const { isInsideOut, partOfShell, partCount } = nestShells(closed, shells.volumes, shellOf);
  let turnedTriangles = 0;
  const mayTurn = isInsideOut.includes(1) || turns.includes(1);
  for (let triangle = 0; mayTurn && 3 * triangle < closed.indices.length; triangle++) {
    const isTurned = isInsideOut[shellOf(triangle)];
    if (isTurned) turnTriangle(closed.indices, triangle);
    if (triangle < turns.length) turnedTriangles += turns[triangle] ^ isTurned;
  }
  return {
    ...closed,
    origin: mesh.origin,
    bounds: mesh.bounds,
    triangleMaterials: surface.mesh.triangleMaterials,
    ownTriangles: turns.length,
    partOfVertex: gatherWords(partOfShell, shells.shellOfVertex),
    partCount,
    volume: shells.volumes.reduce((sum, volume, shell) => sum + (isInsideOut[shell] ? -volume : volume), 0),
    turnedTriangles,
    openEdges: border.count,
  };
}

/** `sameAs` gives the mesh's own vertex for each copy of one in the caps. */
export function withCaps(
  { mesh, points, pointOfVertex }: WeldedSurface,
  caps: Caps,
): Pick<Mesh, 'positions' | 'indices'> & { sameAs: Uint32Array } {
  const firstNew = pointOfVertex.length;
  const positions = new Float32Array(mesh.positions.length + caps.points.length);
  positions.set(mesh.positions);
  positions.set(caps.points, mesh.positions.length);
  const indices = new Uint32Array(points.length + caps.indices.length);
  indices.set(points);
  indices.set(
    caps.indices.map((vertex) => firstNew + vertex),
    points.length,
  );
  const sameAs = new Uint32Array(positions.length / 3);
  sameAs.set(pointOfVertex);
  for (let vertex = firstNew; vertex < sameAs.length; vertex++)
    sameAs[vertex] = caps.sources[vertex - firstNew] ?? vertex;
  return { positions, indices, sameAs };
}
