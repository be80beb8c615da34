// The fixed scan at its full detail.
import type { Job } from '../../core/job.ts';
import { areaVector, distanceToTriangle, type Surface } from '../../geometry/distance/closest-point.ts';
import { LocalSurface, neighboursFor } from '../normals/local-surface.ts';
import { withUnitMasses } from '../sampling/cell-means.ts';
import { type ClearSamples, clearSamples } from '../sampling/clear-samples.ts';
import { Bvh } from '../spatial/bvh.ts';
import { Nearest, PointTree } from '../spatial/point-tree.ts';
import { SAME_POINT, type ScanToFit } from './scan.ts';

/** A place is past the border if its neighbours' centre is this fraction of their radius to one side. */
const MOST_ASIDE = 0.42;

export interface FixedSurface {
  /** After a match: the surface's normal, of either sign, the place's height along it, and the surface's own doubt. */
  readonly normal: Float64Array;
  height: number;
  roughness: number;
  /** Whether the place at `points[at]` lies over the surface, within about `reach`. */
  match(points: Float64Array, at: number, reach: number): boolean;
}

export async function fixedSurfaceOf(job: Job, { points, mesh }: ScanToFit): Promise<FixedSurface> {
  if (mesh) return new MeshSurface(mesh);
  return new CloudSurface(await clearSamples(job, withUnitMasses(points.slice())));
}

/** Moving least squares: a quadric through the points round each place, so their noise averages out. */
class CloudSurface implements FixedSurface {
  readonly normal: Float64Array;
  height = 0.5;
  roughness = 0.5;
  private readonly tree: PointTree;
  private readonly source: { points: Float64Array; masses: Float32Array };
  private readonly nearest: Nearest;
  private readonly surface: LocalSurface;

  constructor(private readonly samples: ClearSamples) {
    this.tree = new PointTree(samples.tree);
    this.source = { points: samples.tree.points, masses: samples.masses };
    const size = Math.min(neighboursFor(samples.noise, samples.spacing), samples.masses.length);
    this.nearest = new Nearest(size);
    this.surface = new LocalSurface(size);
    this.normal = this.surface.normal;
  }

  match(points: Float64Array, at: number, reach: number): boolean {
    const { tree, nearest, surface, normal } = this;
    const { size } = nearest;
    const usual = 1.3 * this.samples.spacing * Math.sqrt(size / Math.PI);
    // The first search is within the usual radius, which is much quicker.
    for (let radius = usual; ; radius = reach + 4 * usual) {
      nearest.clear(radius * radius);
      tree.search(points[at], points[at + 1], points[at + 2], nearest);
      if (nearest.indices[size - 1] >= 0) break;
      if (radius > usual) return false;
    }
    // Weights go by the distance along the surface, however high above it the place is.
    const { distances } = nearest;
    const least = distances[0];
    for (let i = 0; i < size; i++) distances[i] -= least;
    const radius = Math.sqrt(distances[size - 1]);
    surface.gather(this.source, nearest, size, points[at], points[at + 1], points[at + 2], radius);
    if (!surface.fit()) return false;
    const { offsets, weights } = surface;
    this.roughness = surface.roughness;
    // A copy of the fixed cloud comes to lie on its very points.
    if (least < (SAME_POINT * radius) ** 2 / 4) {
      this.height = -(offsets[0] * normal[0] + offsets[1] * normal[1] + offsets[2] * normal[2]);
      return true;
    }
    this.height = -surface.height;
    let total = 0;
    let x = 0;
    let y = 0;
    let z = 0;
    for (let i = 0; i < size; i++) {
      total += weights[i];
      x += weights[i] * offsets[3 * i];
      y += weights[i] * offsets[3 * i + 1];
      z += weights[i] * offsets[3 * i + 2];
    }
    const along = x * normal[0] + y * normal[1] + z * normal[2];
    return x * x + y * y + z * z - along * along < (MOST_ASIDE * radius * total) ** 2;
  }
}

class MeshSurface implements FixedSurface {
  readonly normal = new Float64Array(3);
  height = 0.5;
  roughness = 0;
  private readonly bvh: Bvh;
  private triangle = 0;

  constructor(private readonly mesh: Surface) {
    this.bvh = new Bvh(mesh);
  }

  match(points: Float64Array, at: number, reach: number): boolean {
    const { mesh, bvh, normal } = this;
    const { positions, indices } = mesh;
    const triangle = bvh.nearest(points[at], points[at + 1], points[at + 2], this.triangle, reach);
    const squared = distanceToTriangle(mesh, triangle, points[at], points[at + 1], points[at + 2]);
    const twiceArea = areaVector(mesh, triangle, normal);
    this.triangle = triangle;
    if (squared >= reach * reach || twiceArea === 0) return false;
    this.height = 0;
    for (let c = 0; c < 3; c++) {
      normal[c] /= twiceArea;
      this.height += normal[c] * (points[at + c] - positions[3 * indices[3 * triangle] + c]);
    }
    // Past a border, the way to the nearest point runs along the surface.
    return squared < 2 * this.height ** 2 + (0.05 * reach) ** 2;
  }
}
