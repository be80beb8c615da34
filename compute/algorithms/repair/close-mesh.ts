import type { Job } from '../../core/job.ts';
import { diagonalOf } from '../../geometry/bounds.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { gatherWords } from '../../geometry/reorder.ts';
import { type WeldedSurface, weldedOf } from '../../geometry/topology/surface.ts';
import { hostsOf } from './hosts.ts';
import { type Shells, shellsOf } from './shells.ts';
import { type Caps, spanBorder } from './span-border.ts';
import { turnsAndBorder } from './turns-and-border.ts';

/** A surface with no border that faces out of its solid, so that it winds a whole number of times round any point. */
export interface ClosedMesh extends Pick<Mesh, 'origin' | 'bounds' | 'positions' | 'indices' | 'triangleMaterials'> {
  /** The mesh's own vertices and triangles come first, and then the caps'. */
  ownTriangles: number;
  /** Parts are numbered from the largest to the smallest. The wall of a cavity belongs to the part around it. */
  partOfVertex: Uint32Array;
  partCount: number;
  /** What overlaps counts twice. */
  volume: number;
  turnedTriangles: number;
  openEdges: number;
}

/** Turns flipped faces and inside-out parts, and caps holes and cracks. */
export async function closeMesh(job: Job, mesh: Mesh): Promise<ClosedMesh> {
  const surface = await weldedOf(job, mesh);
  const { turns, border } = await turnsAndBorder(job, surface);
  const caps = await spanBorder(job, mesh.positions, border, diagonalOf(mesh.bounds));
  const { sameAs, ...closed } = withCaps(surface, caps);
  for (let at = turns.indexOf(1); at >= 0; at = turns.indexOf(1, at + 1)) turn(closed.indices, at);

  await job.advance('Finding parts', 0);
  const shells = shellsOf(closed, sameAs);
  await job.advance('Finding parts', 0.5);
  const isMixed = shells.volumes.some((volume) => volume < 0) && shells.volumes.some((volume) => volume > 0);
  const { isInsideOut, partOfShell, partCount } = nest(shells, isMixed ? hostsOf(closed, shells) : []);
  let turnedTriangles = 0;
  const mayTurn = isInsideOut.includes(1) || turns.includes(1);
  for (let triangle = 0; mayTurn && 3 * triangle < closed.indices.length; triangle++) {
    const isTurned = isInsideOut[shells.shellOfVertex[closed.indices[3 * triangle]]];
    if (isTurned) turn(closed.indices, triangle);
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

function turn(indices: Uint32Array, triangle: number): void {
  const second = indices[3 * triangle + 1];
  indices[3 * triangle + 1] = indices[3 * triangle + 2];
  indices[3 * triangle + 2] = second;
}

function withCaps(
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

/** A shell turns if the outermost one around it faces inwards. One that still faces inwards is a cavity. */
function nest(
  { volumes }: Shells,
  hosts: number[][],
): { isInsideOut: Uint8Array; partOfShell: Uint32Array; partCount: number } {
  const isInsideOut = new Uint8Array(volumes.length);
  const partOfShell = new Uint32Array(volumes.length);
  let partCount = 0;
  for (let shell = 0; shell < volumes.length; shell++) {
    const around = hosts[shell] ?? [];
    isInsideOut[shell] = Number(volumes[around[0] ?? shell] < 0);
    const isCavity = around.length > 0 && volumes[shell] < 0 !== Boolean(isInsideOut[shell]);
    partOfShell[shell] = isCavity ? partOfShell[around[around.length - 1]] : partCount++;
  }
  return { isInsideOut, partOfShell, partCount };
}
