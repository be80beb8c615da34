import type { Job } from '../../core/job.ts';
import { TripleList } from '../../core/triple-list.ts';
import { Neighbours } from '../../geometry/topology/neighbours.ts';
import { type Parts, partsOf } from '../../geometry/topology/parts.ts';
import type { Surface } from '../../geometry/topology/surface.ts';
import { triangleOf } from '../../geometry/topology/triangles.ts';
import { borderLoops } from './border-loops.ts';
import { withPatchNormals } from './patch-normals.ts';
import type { Repair } from './repair.ts';
import { spanLoop } from './span-loop.ts';

/** A loop that takes more than this share of its part's area to span is the outline of a sheet, and no hole. */
const MAX_PATCH_SHARE = 0.5;

/** Spans each hole of at most `maxEdges` edges with triangles on the vertices of its rim. */
export async function fillHoles(job: Job, surface: Surface, maxEdges: number): Promise<Repair> {
  const { mesh, points } = surface;
  const added = new TripleList(Uint32Array);
  const addedMaterials: number[] = [];
  // Holes that share two points must not both put an edge between them.
  const addedNeighbours = new Map<number, number[]>();
  let neighbours: Neighbours | undefined;
  let parts: Parts | undefined;
  let count = 0;

  for (const sides of borderLoops(surface)) {
    await job.advance('Filling holes', points[sides[0]] / surface.pointOfVertex.length);
    if (sides.length > maxEdges) continue;
    neighbours ??= new Neighbours(surface);
    parts ??= await partsOf(job, surface);
    const loop = sides.map((side) => points[side]);
    const joined: Set<number>[] = [];
    for (const point of loop) joined.push(new Set([...neighbours.of(point), ...(addedNeighbours.get(point) ?? [])]));
    const span = spanLoop(mesh.positions, loop, (from, to) => joined[from].has(loop[to]));
    if (!span || span.area > MAX_PATCH_SHARE * parts.areas[parts.partOfTriangle[triangleOf(sides[0])]]) continue;

    for (const places of span.triangles) {
      const [a, b, c] = places.map((place) => mesh.indices[sides[place]]);
      added.push(a, b, c);
      if (mesh.triangleMaterials) addedMaterials.push(mesh.triangleMaterials[triangleOf(sides[places[1]])]);
      // Each inner edge comes once in each direction.
      for (const [k, place] of places.entries())
        addedNeighbours.set(loop[place], [...(addedNeighbours.get(loop[place]) ?? []), loop[places[(k + 1) % 3]]]);
    }
    count++;
  }
  if (count === 0) return { mesh, count };

  const indices = new Uint32Array(mesh.indices.length + 3 * added.count);
  indices.set(mesh.indices);
  indices.set(added.toArray(), mesh.indices.length);
  const triangleMaterials = mesh.triangleMaterials && new Uint16Array(indices.length / 3);
  triangleMaterials?.set(mesh.triangleMaterials ?? []);
  triangleMaterials?.set(addedMaterials, mesh.indices.length / 3);
  return { mesh: withPatchNormals({ ...mesh, indices, triangleMaterials }, mesh.indices.length), count };
}
