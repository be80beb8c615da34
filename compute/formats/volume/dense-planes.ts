import { lowestBit } from '../../core/bits.ts';
import type { Job } from '../../core/job.ts';
import { asNumbers, type NumberArray, type NumberType, newNumbers, SCALAR_BYTES } from '../../core/scalars.ts';
import type { Attribute } from '../../geometry/attribute.ts';
import type { FileLayout } from '../../geometry/grid-frame.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import { BRICK_SIDE, type VoxelData } from '../../geometry/voxel-grid.ts';
import { forEachRow, readSlab, type Slab } from '../../geometry/voxel-slab.ts';

const MAX_PASS_BYTES = 2 ** 29;

/** What a file holds for each voxel. */
export interface VoxelValues {
  /** Its stored values go in the set voxels. Without it, they get `maskValue`. */
  attribute?: Attribute;
  maskValue: number;
  /** For the voxels that are not set. */
  background: number;
  type: NumberType;
}

/** The samples in the order of `layout`, some whole planes at a time. */
export async function* densePlanes(
  job: Job,
  grid: VoxelData,
  { fileAxes, isReversed }: FileLayout,
  samples: VoxelValues,
): AsyncGenerator<NumberArray> {
  const { dims } = grid;
  const { attribute, background, type } = samples;
  const [fastest, middle, slowest] = vec3((from) => fileAxes.indexOf(from));
  const components = attribute?.components ?? 1;
  const fileStrides = [components, components * dims[fastest], components * dims[fastest] * dims[middle]];
  const strides = vec3((axis) => fileStrides[fileAxes[axis]] * (isReversed[axis] ? -1 : 1));
  // Planes along z come from one slab. Any others need every slab, so those passes are as few as the budget allows.
  const affordable = Math.min(MAX_PASS_BYTES, job.memoryBudget / 4) / (fileStrides[2] * SCALAR_BYTES[type]);
  const depth = Math.max(
    1,
    slowest === 2 ? Math.min(BRICK_SIDE, 2 ** Math.floor(Math.log2(affordable))) : Math.floor(affordable),
  );
  const passes = Math.ceil(dims[slowest] / depth);
  for (let pass = 0; pass < passes; pass++) {
    const first = depth * (isReversed[slowest] ? passes - 1 - pass : pass);
    const [low, end] = [vec3((axis) => (axis === slowest ? first : 0)), vec3((axis) => dims[axis])];
    end[slowest] = Math.min(dims[slowest], first + depth);
    const dense = newNumbers(type, fileStrides[2] * (end[slowest] - first));
    if (background !== 0) dense.fill(background);
    const start = strides.reduce((sum, stride, axis) => sum - stride * (stride < 0 ? end[axis] - 1 : low[axis]), 0);
    for (let z = low[2] - (low[2] % BRICK_SIDE); z < end[2]; z += BRICK_SIDE) {
      await job.advance('Writing', (pass + Math.max(0, z - low[2]) / (end[2] - low[2])) / passes);
      const slab = await readSlab(job.store, grid, z / BRICK_SIDE, attribute ? [attribute] : []);
      scatter(dims, slab, samples.maskValue, dense, start + z * strides[2], strides);
    }
    yield dense;
  }
}

/** Voxel x, y, z of the slab goes to `start + x * strides[0] + ...`, if that lies in `dense`. */
function scatter(dims: Vec3, slab: Slab, maskValue: number, dense: NumberArray, start: number, strides: Vec3): void {
  const [column] = slab.columns;
  const run = column && asNumbers(column.type, column.bytes);
  const components = column?.components ?? 1;
  const [alongX, alongY, alongZ] = strides;
  forEachRow(dims, slab.brickAt, (word, x, y, z, first) => {
    const rowStart = start + x * alongX + y * alongY + z * alongZ;
    const rowEnd = rowStart + (BRICK_SIDE - 1) * alongX;
    const [least, greatest] = [Math.min(rowStart, rowEnd), Math.max(rowStart, rowEnd)];
    if (greatest < 0 || least >= dense.length) return;
    if (word === -1 && components === 1 && least >= 0 && greatest < dense.length) {
      if (run) for (let bit = 0; bit < BRICK_SIDE; bit++) dense[rowStart + bit * alongX] = run[first + bit];
      else if (greatest - least < BRICK_SIDE) dense.fill(maskValue, least, greatest + 1);
      else for (let bit = 0; bit < BRICK_SIDE; bit++) dense[rowStart + bit * alongX] = maskValue;
      return;
    }
    for (let bits = word, from = components * first; bits !== 0; bits &= bits - 1, from += components) {
      const to = rowStart + lowestBit(bits) * alongX;
      if (to < 0 || to >= dense.length) continue;
      for (let c = 0; c < components; c++) dense[to + c] = run ? run[from + c] : maskValue;
    }
  });
}
