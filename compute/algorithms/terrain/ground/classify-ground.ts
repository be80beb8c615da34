import { InputError } from '../../../core/errors.ts';
import { median } from '../../../core/quantile.ts';
import { MEGABYTE } from '../../../core/scalars.ts';
import { counted } from '../../../core/wording.ts';
import { columnValues, readColumn, withAttribute } from '../../../geometry/attribute.ts';
import { AttributeWriter } from '../../../geometry/attribute-writer.ts';
import type { CloudData } from '../../../geometry/cloud/cloud.ts';
import { RETURN_COUNT, RETURN_NUMBER } from '../../../geometry/cloud/las-metadata.ts';
import { axisOf, holdsClasses } from '../../../geometry/cloud/point-fields.ts';
import { inOrder, workersFor } from '../../../parallel/tasks.ts';
import type { ComputeContext } from '../../context.ts';
import { CLASSIFICATION, GROUND_CLASS, UNCLASSIFIED } from './classes.ts';
import type { GroundTileRequest } from './classify-tile.ts';
import { groundScale, measureCover } from './scale.ts';
import { CLASSIFY_TILE } from './tasks.ts';
import { type GroundLattice, planTiles } from './tiles.ts';

const LEAST_POINTS = 16;
const TILE_BYTES = 240 * MEGABYTE;

/** Each follows the cloud if it is left out. */
export interface GroundOptions {
  cell?: number;
  /** How far above the terrain a point may lie. */
  tolerance?: number;
}

export interface Ground {
  /** Ground has class 2. Other points keep their class, except that 0 and 2 become 1. */
  data: CloudData;
  /** How many points are ground. */
  ground: number;
  cell: number;
}

/**
 * Classifies the bare earth, tile by tile; `classifyTile` has the method. Time is linear in the points and the area,
 * and memory is one tile's for each thread.
 */
export async function classifyGround(
  { job, clock, up, units }: ComputeContext,
  cloud: CloudData,
  options: GroundOptions,
): Promise<Ground> {
  const { store } = job;
  if (!cloud.bounds || cloud.pointCount < LEAST_POINTS)
    throw new InputError(`the cloud has ${counted(cloud.pointCount, 'point')}, too few to find the ground in`);
  const upAxis = axisOf(up);
  const northAxis = 3 - upAxis;
  const cover = await clock.time('spacing', () => measureCover(store, cloud, northAxis));
  const { spacing } = cover;
  if (!(spacing > 0)) throw new InputError(`the points cover no area when seen from above, with ${up} up`);
  const { metre, cell: usualCell } = groundScale(cover, units);
  const cell = options.cell ?? usualCell;
  if (cell < spacing / 4)
    throw new InputError(`the cell is far smaller than the points' spacing, which is ${spacing.toPrecision(2)}`);
  const { min } = cloud.bounds;
  const level = median(cloud.chunks.map(({ origin }) => origin[upAxis]));
  const lattice: GroundLattice = {
    east: min[0] - 2 * cell,
    north: min[northAxis] - 2 * cell,
    level,
    cell,
    northAxis,
    upAxis,
  };
  const tiles = await planTiles(job, cloud, lattice);

  const classes = cloud.attributes.find(holdsClasses);
  const [returnNumber, returnCount] = [RETURN_NUMBER, RETURN_COUNT].map((wanted) =>
    cloud.attributes.find(({ name, components }) => name === wanted && components === 1),
  );
  const hasReturns = returnNumber && returnCount && returnCount.range[1] > 1;
  const requests = tiles.map(
    (tile): GroundTileRequest => ({
      tile,
      lattice,
      metre,
      spacing,
      tolerance: options.tolerance,
      positions: cloud.positions,
      classes,
      returns: hasReturns ? [returnNumber, returnCount] : undefined,
    }),
  );
  await store.needRoom(cloud.pointCount);
  const masks = new Map(cloud.chunks.map((chunk) => [chunk, new Uint32Array(Math.ceil(chunk.count / 32))]));
  await clock.time('filter', async () => {
    await job.advance('Finding the ground', 0);
    let done = 0;
    for await (const found of inOrder(
      job,
      CLASSIFY_TILE,
      requests,
      Math.min(tiles.length, workersFor(job, TILE_BYTES)),
    )) {
      for (const [index, chunk] of tiles[done].chunks.entries()) {
        const mask = masks.get(chunk) as Uint32Array;
        for (let word = 0; word < mask.length; word++) mask[word] |= found[index][word];
      }
      await job.advance('Finding the ground', ++done / tiles.length);
    }
  });

  const writer = new AttributeWriter(store, { name: classes?.name ?? CLASSIFICATION, type: 'uint8', components: 1 });
  let ground = 0;
  for (const [{ first, count }, mask] of masks) {
    await job.advance('Writing classes', first / cloud.pointCount);
    const values = new Uint8Array(count);
    if (classes) values.set(columnValues(await readColumn(store, classes, first, count)));
    ground += markGround(mask, values);
    await writer.append(values);
  }
  const written = writer.finish(cloud.pointCount);
  const attributes = cloud.attributes.map((attribute) => (attribute === classes ? written : attribute));
  return { data: { ...cloud, attributes: classes ? attributes : withAttribute(attributes, written) }, ground, cell };
}

function markGround(mask: Uint32Array, classes: Uint8Array): number {
  let count = 0;
  for (let i = 0; i < classes.length; i++) {
    const isGround = (mask[i >> 5] >>> i) & 1;
    if (isGround || classes[i] <= GROUND_CLASS) classes[i] = isGround ? GROUND_CLASS : UNCLASSIFIED;
    count += isGround;
  }
  return count;
}
