import { at, type DecimateSpace } from './space.ts';
import type { WorkMesh } from './work-mesh.ts';

const POINTS_PER_RANGE = 1024;

/** Where on the original each of a mesh's wedges takes its attributes from. */
export interface Anchors {
  /** The mesh's corners by their wedges, which are numbered afresh; and a corner of each. */
  numbers: Uint32Array;
  firsts: Uint32Array;
  /** For each: a triangle of the original, and the fractions of its three corners. */
  triangles: Uint32Array;
  fractions: Float32Array;
}

/** Each is the closest point that a walk finds, which starts at the wedge's own place and cannot cross a seam. */
export function findAnchors(space: DecimateSpace, original: WorkMesh, mesh: WorkMesh): Promise<Anchors> {
  const { numbers, firsts } = mesh.wedges
    ? space.renumbered(mesh.wedges, mesh.wedgeCount)
    : space.renumbered(mesh.indices, mesh.positions.length / 3);
  const vertices = space.gathered(mesh.indices, 1, firsts);
  const sources = mesh.sources ? space.gathered(mesh.sources, 1, vertices) : vertices;
  return space.scoped(async () => {
    const triangles = space.copy(mesh.wedges ? space.gathered(mesh.wedges, 1, firsts) : sources);
    const points = space.copy(space.gathered(mesh.positions, 3, vertices));
    const fractions = space.room(Float32Array, points.length);
    const owners = space.inHeap(original.wedges ?? original.indices);
    space.bind({ positions: original.positions, indices: original.indices });
    await space.link(owners, original.wedgeCount);
    await space.inParallel(
      'walkCharts',
      firsts.length,
      POINTS_PER_RANGE,
      at(owners),
      at(points),
      at(triangles),
      at(fractions),
    );
    return { numbers, firsts, triangles: triangles.slice(), fractions: fractions.slice() };
  });
}
