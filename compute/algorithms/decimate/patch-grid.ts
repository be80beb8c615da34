import { seededRandom } from '../../core/random.ts';
import { type Bounds, sizeOf } from '../../geometry/bounds.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';

const BOUNDS_SAMPLES = 1024;
const MAX_GRID_BITS = 7;

/** A position's cell is `position * cellsPerUnit + gridShift`, rounded down and masked. */
export interface GridCut {
  cellsPerUnit: number;
  gridShift: Vec3;
  gridMask: number;
}

/** The Morton grid that patches are runs of. It wraps round, and is shifted for each cut, which moves every border. */
export class PatchGrid {
  readonly random = seededRandom(1);
  private readonly bounds: Bounds;

  constructor(
    positions: Float32Array,
    private readonly verticesPerCell: number,
  ) {
    this.bounds = bulkBounds(positions);
  }

  /** A surface fills about as many cells as one side of the grid has. */
  sideFor(vertexCount: number): number {
    return 2 ** Math.min(MAX_GRID_BITS, Math.max(1, Math.round(Math.log2(vertexCount / this.verticesPerCell) / 2)));
  }

  nextCut(vertexCount: number): GridCut {
    const { bounds, random } = this;
    const side = this.sideFor(vertexCount);
    const cellsPerUnit = side / (Math.max(...sizeOf(bounds)) || 1);
    return {
      cellsPerUnit,
      gridShift: vec3((axis) => side * random() - cellsPerUnit * bounds.min[axis]),
      gridMask: side - 1,
    };
  }
}

/** The bounds without outlying vertices, which would squeeze all the others into a few cells. */
function bulkBounds(positions: Float32Array): Bounds {
  const step = positions.length / 3 / BOUNDS_SAMPLES;
  const sorted = [0, 1, 2].map((axis) =>
    new Float32Array(BOUNDS_SAMPLES).map((_, i) => positions[3 * Math.floor(i * step) + axis]).sort(),
  );
  const [low, high] = [0.05, 0.95].map((fraction) =>
    vec3((axis) => sorted[axis][Math.floor(fraction * BOUNDS_SAMPLES)]),
  );
  return {
    min: vec3((axis) => 1.25 * low[axis] - 0.25 * high[axis]),
    max: vec3((axis) => 1.25 * high[axis] - 0.25 * low[axis]),
  };
}
