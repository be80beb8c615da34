// What registration needs of a cloud or a mesh: an even sample of its points, and its area.
import type { Job } from '../../core/job.ts';
import { median } from '../../core/quantile.ts';
import { mix32 } from '../../core/random.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { readExactPoints } from '../../geometry/cloud/exact-points.ts';
import type { Surface } from '../../geometry/distance/closest-point.ts';
import { loadMeshShape, type MeshData } from '../../geometry/mesh.ts';
import { Spots } from '../../geometry/spots.ts';
import { type Vec3, vectorAt } from '../../geometry/vector.ts';
import { cellMeans, withUnitMasses } from '../sampling/cell-means.ts';
import { SurfaceWalk } from '../sampling/surface-walk.ts';
import { Nearest, PointTree } from '../spatial/point-tree.ts';

const [MOST_CLOUD_POINTS, MESH_POINTS] = [1_000_000, 150_000];
const BYTES_PER_POINT = 400;
/** Area is judged from so few points that noise is small beside their spacing. */
const [AREA_POINTS, AREA_PROBES, AREA_NEIGHBOURS] = [3000, 300, 12];
/** A point that stands for more than this many times the usual area may be an outlier, and counts for no more. */
const MOST_AREA = 4;
/** In spacings: points this near are one point, repeated. */
export const SAME_POINT = 0.05;

export interface ScanToFit {
  origin: Vec3;
  /** About the origin. Neighbours in the array are neighbours in space. */
  points: Float64Array;
  area: number;
  /** About the origin too. */
  mesh?: Surface;
}

export async function readScan(job: Job, data: CloudData | MeshData): Promise<ScanToFit> {
  if (data.kind === 'mesh') {
    const mesh = await loadMeshShape(job.store, data);
    const walk = new SurfaceWalk(mesh);
    const spots = new Spots(walk.area > 0 ? MESH_POINTS : 0);
    walk.advance(spots.triangles.length, MESH_POINTS, spots);
    return { origin: mesh.origin, points: spots.positions, area: walk.area, mesh };
  }
  const fraction = Math.min(MOST_CLOUD_POINTS, job.memoryBudget / BYTES_PER_POINT) / data.pointCount;
  const runs: Float64Array[] = [];
  for (const chunk of data.chunks) {
    await job.advance('Reading points', chunk.first / data.pointCount);
    runs.push(spreadOver(await readExactPoints(job.store, data, chunk), Math.ceil(fraction * chunk.count)));
  }
  const points = new Float64Array(runs.reduce((sum, run) => sum + run.length, 0));
  for (let run = 0, at = 0; run < runs.length; at += runs[run++].length) points.set(runs[run], at);
  if (points.length === 0) return { origin: [0, 0, 0], points, area: 0 };
  const origin = vectorAt(points, Math.floor(points.length / 6));
  for (let at = 0; at < points.length; at += 3) for (let c = 0; c < 3; c++) points[at + c] -= origin[c];
  const area = areaOf(points);
  if (area === 0) return { origin, points, area };
  const distinct = cellMeans(withUnitMasses(points), SAME_POINT * Math.sqrt((3 * area) / points.length)).points;
  return { origin, points: distinct, area };
}

/** A copy of at most `most` triples, one from each equal run. The choice in a run is random, lest it follow scan lines. */
export function spreadOver(triples: Float64Array, most: number): Float64Array {
  const count = triples.length / 3;
  if (count <= most) return triples.slice();
  const result = new Float64Array(3 * most);
  for (let run = 0; run < most; run++) {
    const first = Math.floor((run * count) / most);
    const pick = first + ((mix32(run) >>> 1) % (Math.floor(((run + 1) * count) / most) - first));
    for (let c = 0; c < 3; c++) result[3 * run + c] = triples[3 * pick + c];
  }
  return result;
}

function areaOf(all: Float64Array): number {
  const tree = new PointTree(spreadOver(all, AREA_POINTS));
  const count = tree.order.length;
  if (count <= AREA_NEIGHBOURS) return 0;
  const nearest = new Nearest(AREA_NEIGHBOURS + 1);
  const areas: number[] = [];
  for (let probe = 0; probe < count; probe += Math.ceil(count / AREA_PROBES)) {
    nearest.clear();
    tree.search(...vectorAt(tree.points, probe), nearest);
    areas.push((Math.PI * nearest.distances[AREA_NEIGHBOURS]) / AREA_NEIGHBOURS);
  }
  const most = MOST_AREA * median(areas);
  return (count * areas.reduce((sum, area) => sum + Math.min(area, most), 0)) / areas.length;
}
