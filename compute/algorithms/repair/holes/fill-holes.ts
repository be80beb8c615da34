import type { Job } from '../../../core/job.ts';
import { TripleList } from '../../../core/triple-list.ts';
import { Neighbours } from '../../../geometry/topology/neighbours.ts';
import { partsOf } from '../../../geometry/topology/parts.ts';
import type { Connectivity } from '../../../geometry/topology/surface.ts';
import { normalOn, triangleOf } from '../../../geometry/topology/triangles.ts';
import { length, type Vec3, vectorAt } from '../../../geometry/vector.ts';
import type { CleanStep } from '../clean-step.ts';
import { borderLoops, facesAcross } from './border-loops.ts';
import { patchTriangles, withPatchNormals, withPatchUvs } from './patch-attributes.ts';
import { spanLoop } from './span-loop.ts';

/** A loop that takes more than this fraction of its part's area to span is the outline of a sheet, and no hole. */
const MAX_PATCH_FRACTION = 0.5;

/**
 * Spans each hole of at most `maxEdges` edges with triangles on the vertices of its rim. A missing face with several
 * rims is one hole, which is filled only if each rim is that short.
 */
export async function fillHoles(
  job: Job,
  surface: Connectivity,
  maxEdges: number,
  diagonal: () => number,
): Promise<CleanStep> {
  const { mesh, points } = surface;
  const loops = borderLoops(surface);
  const isShort = (sides: number[]): boolean => sides.length <= maxEdges;
  if (!loops.some(isShort)) return { mesh, count: 0 };
  const added = new TripleList(Uint32Array);
  const addedMaterials: number[] = [];
  // Holes that share two points must not both put an edge between them.
  const addedNeighbours = new Map<number, number[]>();
  let count = 0;
  const donors: number[] = [];
  const addPatch = (rims: number[][], triangles: Vec3[]): void => {
    for (const triangle of patchTriangles(mesh, rims, triangles)) {
      const [a, b, c] = triangle.vertices;
      added.push(a, b, c);
      donors.push(...triangle.donors);
      if (mesh.triangleMaterials) addedMaterials.push(mesh.triangleMaterials[triangleOf(triangle.side)]);
      // Each inner edge comes once in each direction.
      const corners = triangle.vertices.map((vertex) => surface.pointOfVertex[vertex]);
      for (const [k, point] of corners.entries())
        addedNeighbours.set(point, [...(addedNeighbours.get(point) ?? []), corners[(k + 1) % 3]]);
    }
    count++;
  };

  const faces = await facesAcross(job, surface, loops, diagonal);
  for (const face of faces) if (face.triangles && face.loops.every(isShort)) addPatch(face.loops, face.triangles);
  const shared = new Set(faces.flatMap((face) => face.loops));
  const [neighbours, parts] = [new Neighbours(surface), await partsOf(job, surface)];
  for (const [index, sides] of loops.entries()) {
    await job.advance('Filling holes', index / loops.length);
    if (!isShort(sides) || shared.has(sides)) continue;
    const loop = sides.map((side) => points[side]);
    const joined = loop.map((point) => new Set([...neighbours.of(point), ...(addedNeighbours.get(point) ?? [])]));
    const corners = loop.map((point) => vectorAt(mesh.positions, point));
    const triangles = spanLoop(corners, (from, to) => joined[from].has(loop[to]), maxEdges) ?? [];
    const areas = triangles.map(([a, b, c]) => length(normalOn(mesh.positions, loop[a], loop[b], loop[c])) / 2);
    const most = MAX_PATCH_FRACTION * parts.areas[parts.partOfTriangle[triangleOf(sides[0])]];
    if (triangles.length > 0 && areas.reduce((sum, area) => sum + area) <= most) addPatch([sides], triangles);
  }
  if (count === 0) return { mesh, count };

  const indices = new Uint32Array(mesh.indices.length + 3 * added.count);
  indices.set(mesh.indices);
  indices.set(added.toArray(), mesh.indices.length);
  const triangleMaterials = mesh.triangleMaterials && new Uint16Array(indices.length / 3);
  triangleMaterials?.set(mesh.triangleMaterials ?? []);
  triangleMaterials?.set(addedMaterials, mesh.indices.length / 3);
  const patched = withPatchUvs({ ...mesh, indices, triangleMaterials }, mesh.indices.length, donors);
  return { mesh: withPatchNormals(patched, mesh.indices.length), count };
}
