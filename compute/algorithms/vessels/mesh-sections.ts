import type { Job } from '../../core/job.ts';
import { loadMeshShape, type MeshData } from '../../geometry/mesh.ts';
import { areaOfRing, type Ring, ringHolds } from '../../geometry/ring.ts';
import { subtract } from '../../geometry/vector.ts';
import { cutTriangles } from '../section/cut-triangles.ts';
import { joinSegments } from '../section/join-segments.ts';
import { Bvh } from '../spatial/bvh.ts';
import { trianglesInBox } from '../spatial/overlaps.ts';
import { type CrossSection, circleOf, measureRing } from './outline.ts';
import type { Station } from './stations.ts';

/** In radii: how far from the line the wall is looked for, and how far if it does not close within that. */
const REACHES = [2, 4, 8];

/** The outline round the line in which each station's plane cuts a mesh. Where none closes, as at a hole, the inscribed circle. */
export async function sectionsInMesh(job: Job, data: MeshData, stations: Station[]): Promise<CrossSection[]> {
  const bvh = new Bvh(await loadMeshShape(job.store, data));
  const sections: CrossSection[] = [];
  for (const station of stations) {
    await job.advance('Measuring sections', sections.length / stations.length);
    const centre = subtract(station.centre, data.origin);
    let ring: Ring | undefined;
    for (const reach of REACHES) {
      const half = centre.map(
        (_, axis) => reach * station.radius * (Math.hypot(station.across[axis], station.up[axis]) + 1e-3),
      );
      const triangles: number[] = [];
      trianglesInBox(
        bvh,
        Float32Array.of(
          ...centre.map((value, axis) => value - half[axis]),
          0,
          ...centre.map((value, axis) => value + half[axis]),
          0,
        ),
        triangles,
      );
      [ring] = joinSegments(cutTriangles(bvh.surface, { ...station, centre }, triangles))
        .flatMap(({ points, isClosed }) => (isClosed && ringHolds(points, [0, 0]) ? [points] : []))
        .sort((a, b) => areaOfRing(a) - areaOfRing(b));
      if (ring) break;
    }
    sections.push(ring ? measureRing(ring) : circleOf(station.radius));
  }
  return sections;
}
