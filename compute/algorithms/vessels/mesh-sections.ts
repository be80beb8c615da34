import type { Job } from '../../core/job.ts';
import { loadMeshShape, type MeshData } from '../../geometry/mesh.ts';
import { cross, dot, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import { Bvh } from '../spatial/bvh.ts';
import { trianglesInBox } from '../spatial/overlaps.ts';
import { areaOfRing, type CrossSection, circleOf, holdsOrigin, measureRing, type Ring } from './outline.ts';
import type { Station } from './stations.ts';

/** In radii: how far from the line the wall is looked for, and how far if it does not close within that. */
const REACHES = [2, 4, 8];

/** The closed outlines in which a station's plane cuts some triangles. Equal positions join, welded or not. */
function ringsOf(
  { surface: { positions, indices } }: Bvh,
  triangles: number[],
  centre: Vec3,
  { across, up }: Station,
): Ring[] {
  const normal = cross(across, up);
  const ends = new Map<string, { point: Ring[number]; others: string[] }>();
  for (const triangle of triangles) {
    const corners = [0, 1, 2].map((corner) => subtract(vectorAt(positions, indices[3 * triangle + corner]), centre));
    const heights = corners.map((corner) => dot(corner, normal));
    const points = [0, 1, 2].flatMap((side): Ring => {
      const [low, high] = heights[side] < 0 ? [side, (side + 1) % 3] : [(side + 1) % 3, side];
      if (!(heights[low] < 0 && heights[high] >= 0)) return [];
      const fraction = heights[high] / (heights[high] - heights[low]);
      const along = (axis: Vec3): number =>
        dot(corners[high], axis) + fraction * dot(subtract(corners[low], corners[high]), axis);
      return [[along(across), along(up)]];
    });
    const keys = points.map(String);
    if (keys[0] === keys[1]) continue;
    for (const [at, key] of keys.entries())
      ends.set(key, { point: points[at], others: [...(ends.get(key)?.others ?? []), keys[1 - at]] });
  }
  const rings: Ring[] = [];
  for (const [start, first] of ends) {
    const ring: Ring = [];
    let last = first;
    for (let key: string | undefined = start; key; key = last.others.find((other) => ends.has(other))) {
      last = ends.get(key) ?? last;
      ring.push(last.point);
      ends.delete(key);
    }
    if (ring.length > 2 && last.others.includes(start)) rings.push(ring);
  }
  return rings;
}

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
      [ring] = ringsOf(bvh, triangles, centre, station)
        .filter(holdsOrigin)
        .sort((a, b) => areaOfRing(a) - areaOfRing(b));
      if (ring) break;
    }
    sections.push(ring ? measureRing(ring) : circleOf(station.radius));
  }
  return sections;
}
