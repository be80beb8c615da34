import { BRICK_SIDE, type BrickLookup, brickCounts, type GridFrame } from '../../../geometry/voxel-grid.ts';
import type { Advance } from '../../spatial/nearest-triangles.ts';
import { CROSSING_WORDS, ROW_BITS, ROW_MASK } from '../crossings/crossing-finder.ts';
import { GridRays } from '../crossings/grid-rays.ts';
import { denseBricks, type GridContext, type GridTriangles, partLayout, SUBVOXEL_BITS, wordOf } from '../grid-space.ts';

const MAX_PART_BYTES = 2 ** 28;

/**
 * The voxels in which a triangle meets one of the three lines through the centre (Laine). A step from a centre to
 * its neighbour's cannot cross the surface without starting or ending in one, so they are 6-separating.
 */
export async function* thinSlabs(
  context: GridContext,
  frame: GridFrame,
  triangles: GridTriangles,
  advance: Advance,
): AsyncGenerator<BrickLookup> {
  const slabCount = brickCounts(frame.dims)[2];
  const { bricksAlongY, slabWords, slabsPerPart } = partLayout(context, frame, MAX_PART_BYTES);
  const words = new Uint32Array(slabsPerPart * slabWords);
  const caster = new GridRays(context, triangles);

  for (let firstSlab = 0; firstSlab < slabCount; firstSlab += slabsPerPart) {
    const slabs = Math.min(slabsPerPart, slabCount - firstSlab);
    const [firstZ, endZ] = [firstSlab * BRICK_SIDE, (firstSlab + slabs) * BRICK_SIDE];
    if (firstSlab > 0) words.fill(0);
    for (let axis = 0; axis < 3; axis++) {
      const setVoxels = (crossings: Uint32Array): void => {
        for (let at = 0; at < crossings.length; at += CROSSING_WORDS) {
          const u = crossings[at] & ROW_MASK;
          const v = crossings[at] >> ROW_BITS;
          const depth = crossings[at + 1] >> (SUBVOXEL_BITS + 1);
          const x = axis === 0 ? depth : u;
          const y = axis === 0 ? u : axis === 1 ? depth : v;
          const z = axis === 2 ? depth : v;
          if (z >= firstZ && z < endZ) words[wordOf(x, y, z - firstZ, bricksAlongY, slabWords)] |= 1 << (x & 31);
        }
      };
      await caster.cast(axis, { firstZ, endZ }, setVoxels, (fraction) =>
        advance((firstSlab + (0.8 * slabs * (axis + fraction)) / 3) / slabCount),
      );
    }
    for (let slab = 0; slab < slabs; slab++) yield denseBricks(words, slab * slabWords);
  }
  caster.release();
}
