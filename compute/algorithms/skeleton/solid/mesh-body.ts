import { areaVector } from '../../../geometry/distance/closest-point.ts';
import { extentOfMesh } from '../../../geometry/extent.ts';
import { type Axes, type GridFrame, WORLD_AXES } from '../../../geometry/grid-frame.ts';
import type { Mesh } from '../../../geometry/mesh.ts';
import { Spans, tightAxes } from '../../../geometry/tight-box.ts';
import { add, cross, scale, type Vec3, vec3, vectorAt } from '../../../geometry/vector.ts';
import { MAX_GRID_SIDE } from '../../../geometry/voxel-grid.ts';
import type { ComputeContext } from '../../context.ts';
import { placeTriangles } from '../../voxelize/place-triangles.ts';
import { MARGIN, MAX_FACTOR } from '../fine-solid.ts';
import { fineRuns } from './fine-runs.ts';
import { paddedDims, VoxelSizeLimits } from './limits.ts';
import { makeSolid, type SkeletonSolid, type SolidOptions } from './solid.ts';

const SAMPLE_POINTS = 2048;
/** The grid is turned to the tightest box only where that saves this many times the cells. */
const TURNING_GAIN = 1.5;
/** Fine voxels on the surface, for speed; and the bytes that one of them, or a row, takes. */
const MAX_FINE_SURFACE = 6e6;
const BYTES_PER_FINE_VOXEL = 64;

type Shape = Pick<Mesh, 'origin' | 'positions' | 'indices'>;

/** The same triangles with only their own vertices. */
function compacted({ origin, positions, indices }: Shape): Shape {
  const places = new Int32Array(positions.length / 3).fill(-1);
  let count = 0;
  const renumbered = indices.map((vertex) => {
    if (places[vertex] < 0) places[vertex] = count++;
    return places[vertex];
  });
  const kept = new Float32Array(3 * count);
  for (let at = 0; at < positions.length; at++) {
    const place = places[(at / 3) | 0];
    if (place >= 0) kept[3 * place + (at % 3)] = positions[at];
  }
  return { origin, positions: kept, indices: renumbered };
}

function gridAxesOf(positions: Float32Array): Axes | undefined {
  const step = Math.ceil(positions.length / 3 / SAMPLE_POINTS);
  const aligned = new Spans(WORLD_AXES).add(positions);
  const sample = Array.from({ length: positions.length / 3 / step }, (_, at) => vectorAt(positions, at * step));
  const [x, y] = tightAxes(Float64Array.from([...sample, ...aligned.ends].flat()));
  const axes: Axes = [x, y, cross(x, y)];
  const volumeOf = ({ sides }: Spans): number => sides[0] * sides[1] * sides[2];
  return TURNING_GAIN * volumeOf(new Spans(axes).add(positions)) < volumeOf(aligned) ? axes : undefined;
}

/** Closed parts of a mesh that share a grid. */
export class MeshBody {
  readonly area: number = 0;
  readonly longestSide: number;
  readonly limits: VoxelSizeLimits;
  readonly isFlat: boolean;
  private readonly shape: Shape;
  private readonly axes: Axes | undefined;
  private readonly spans: Spans;

  constructor(
    private readonly context: ComputeContext,
    shape: Shape,
  ) {
    this.shape = compacted(shape);
    const normal = new Float64Array(3);
    for (let triangle = 0; 3 * triangle < shape.indices.length; triangle++)
      this.area += areaVector(this.shape, triangle, normal) / 2;
    this.longestSide = extentOfMesh(this.shape).longestSide;
    this.axes = gridAxesOf(this.shape.positions);
    this.spans = new Spans(this.axes ?? WORLD_AXES).add(this.shape.positions);
    this.isFlat = !(Math.min(...this.spans.sides) > 1e-6 * this.longestSide && this.area > 0);
    this.limits = new VoxelSizeLimits(this.spans.sides, context.job.memoryBudget);
  }

  /** The mesh is voxelized as much finer than `voxelSize` as is quick, and then coarsened. */
  async solidAt(voxelSize: number, options: SolidOptions): Promise<SkeletonSolid> {
    const { context, shape } = this;
    const { sides } = this.spans;
    const affordable = Math.min(MAX_FINE_SURFACE, context.job.memoryBudget / 2 / BYTES_PER_FINE_VOXEL);
    const finest = Math.max(
      Math.sqrt(Math.max(this.area, (sides[1] * sides[2]) / 2) / affordable),
      Math.max(...sides) / (MAX_GRID_SIDE - 1),
    );
    const factor = Math.max(1, Math.min(MAX_FACTOR, Math.floor(voxelSize / finest)));
    const dims = vec3((axis) => Math.max(1, Math.ceil((factor * sides[axis]) / voxelSize - 1e-6)));
    const frame = this.frameOf(voxelSize / factor, 0, dims);
    const corner = { min: frame.origin, max: frame.origin };
    // The frame holds every vertex, so bounds inside it spare the clipping.
    const triangles = placeTriangles({ ...shape, bounds: corner }, frame, true);
    const runs = await fineRuns(context, frame, triangles, factor);
    const coarse = this.frameOf(voxelSize, MARGIN, paddedDims(sides, voxelSize));
    return makeSolid(context, coarse, { runs, factor, joinsCorners: false }, options);
  }

  private frameOf(size: number, margin: number, dims: Vec3): GridFrame {
    const { axes, spans } = this;
    const steps = (axes ?? WORLD_AXES).map((axis, at) => scale(axis, spans.low[at] - margin * size));
    return { dims, origin: steps.reduce(add, this.shape.origin), voxelSize: vec3(() => size), ...(axes && { axes }) };
  }
}
