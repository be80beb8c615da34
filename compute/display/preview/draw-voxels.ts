import { countBits, lowestBit } from '../../core/bits.ts';
import { asNumbers } from '../../core/scalars.ts';
import type { Attribute, Column } from '../../geometry/attribute.ts';
import { WORLD_AXES } from '../../geometry/grid-frame.ts';
import { add, scale } from '../../geometry/vector.ts';
import { neighbourBits, rowsAround } from '../../geometry/voxel-exposure.ts';
import { BRICK_SIDE, MATERIAL, type VoxelData } from '../../geometry/voxel-grid.ts';
import { forEachRow, readSlab } from '../../geometry/voxel-slab.ts';
import { categoryColors } from '../categories.ts';
import { columnColors, PLAIN_COLORS } from '../colors.ts';
import type { Drawing } from './draw.ts';
import { brightnessOf } from './parallel-view.ts';

/** Draws the uncovered faces that look towards the eye, coloured by `colorBy` or else by the newest attribute. */
export async function drawVoxels({ job, canvas, view, colorBy }: Drawing, grid: VoxelData): Promise<void> {
  const attribute = grid.attributes?.find(({ name }) => name === colorBy) ?? grid.attributes?.at(-1);
  const steps = (grid.axes ?? WORLD_AXES).map((direction, axis) =>
    view.direction(scale(direction, grid.voxelSize[axis])),
  );
  const faces = steps.map((step, axis) => {
    const isHighSide = step[2] < 0;
    const start = scale(step, Number(isHighSide));
    const [across, along] = [steps[(axis + 1) % 3], steps[(axis + 2) % 3]];
    const corners = [start, add(start, across), add(start, add(across, along)), add(start, along)].flat();
    return { towardsEye: isHighSide ? 1 : -1, corners, brightness: brightnessOf(step) };
  });
  const gridOrigin = view.point(grid.origin);
  const quad = new Float32Array(12);

  for (let slab = 0; slab < grid.slabs.length; slab++) {
    await job.advance('Drawing', slab / grid.slabs.length);
    const { brickAt, columns } = await readSlab(job.store, grid, slab, attribute ? [attribute] : []);
    const colors = attribute && colorsOf(grid, attribute, columns[0]);
    const rowAt = await rowsAround(job.store, grid, slab);
    forEachRow(grid.dims, brickAt, (word, firstX, y, zInSlab, first) => {
      const z = BRICK_SIDE * slab + zInSlab;
      for (let axis = 0; axis < 3; axis++) {
        const { towardsEye, corners, brightness } = faces[axis];
        for (
          let bits = word & ~neighbourBits(rowAt, firstX, y, zInSlab, axis, towardsEye);
          bits !== 0;
          bits &= bits - 1
        ) {
          const bit = lowestBit(bits);
          canvas.setColor(
            colors ?? PLAIN_COLORS.voxels,
            colors ? 3 * (first + countBits(word & ~(-1 << bit))) : 0,
            brightness,
          );
          for (let c = 0; c < 3; c++) {
            const lowCorner = gridOrigin[c] + (firstX + bit) * steps[0][c] + y * steps[1][c] + z * steps[2][c];
            for (let at = c; at < 12; at += 3) quad[at] = lowCorner + corners[at];
          }
          canvas.triangle(quad, 0, 3, 6);
          canvas.triangle(quad, 0, 6, 9);
        }
      }
    });
  }
}

function colorsOf({ materials }: VoxelData, attribute: Attribute, column: Column): Uint8Array {
  if (attribute.name !== MATERIAL) return columnColors(attribute, column);
  return categoryColors(attribute, asNumbers(column.type, column.bytes), materials);
}
