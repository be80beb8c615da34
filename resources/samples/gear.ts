import type { Job } from '../../compute/core/job.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import type { MeshData } from '../../compute/geometry/mesh.ts';
import type { Vec3 } from '../../compute/geometry/vector.ts';
import { wrappedGrid } from './wrapped-grid.ts';

const TEETH = 18;
/** The outer radius at even steps across one tooth. */
const TOOTH_RADII = [34, 34, 34, 38, 40, 40, 40, 38];
/** Radius and height round the cross-section; a radius of zero stands for the toothed rim. */
const SECTION = [
  [8, 18],
  [8, 0],
  [0, 0],
  [0, 10],
  [28, 10],
  [27, 6],
  [16, 6],
  [15, 18],
];

export function buildGear(job: Job): Promise<MeshData> {
  const rings = TEETH * TOOTH_RADII.length;
  const pointAt = (ring: number, side: number): Vec3 => {
    const [radius, height] = SECTION[SECTION.length - 1 - side];
    const angle = (2 * Math.PI * ring) / rings;
    const reach = radius || TOOTH_RADII[ring % TOOTH_RADII.length];
    return [reach * Math.cos(angle), reach * Math.sin(angle), height];
  };
  return buildMesh(job, wrappedGrid(rings, SECTION.length, pointAt));
}
