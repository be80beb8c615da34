import { seededRandom } from '../../core/random.ts';
import { type Bounds, sizeOf } from '../../geometry/bounds.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import { bulkBounds } from './body-size.ts';

/** The grid is this many times as wide as the bulk of the vertices. Outlying ones would squeeze the rest into a few cells. */
const GRID_REACH = 1.5;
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

  /** One that holds the bulk without wrapping, and has it further from its corner by a `fraction` of its width. */
  wholeCut(vertexCount: number, fraction: number): GridCut {
    const { bounds } = this;
    const side = this.sideFor(vertexCount);
    const width = GRID_REACH * Math.max(...sizeOf(bounds)) || 1;
    const cellsPerUnit = side / (width * (1 + fraction));
    const lowOf = (axis: number): number => (bounds.min[axis] + bounds.max[axis] - width) / 2 - fraction * width;
    return { cellsPerUnit, gridShift: vec3((axis) => -cellsPerUnit * lowOf(axis)), gridMask: side - 1 };
  }

  nextCut(vertexCount: number): GridCut {
    const { bounds, random } = this;
    const side = this.sideFor(vertexCount);
    const cellsPerUnit = side / (GRID_REACH * Math.max(...sizeOf(bounds)) || 1);
    return {
      cellsPerUnit,
      gridShift: vec3((axis) => side * random() - cellsPerUnit * bounds.min[axis]),
      gridMask: side - 1,
    };
  }
}
