import type { Job } from '../../core/job.ts';
import { bytesOf } from '../../core/scalars.ts';
import { readColumn, type Scaling } from '../attribute.ts';
import { type Chunk, type CloudData, gridOf } from '../cloud/cloud.ts';
import { withMovedChunks } from '../cloud/cloud-writer.ts';
import { readExactPoints } from '../cloud/exact-points.ts';
import { layoutOfColumns } from '../cloud/from-columns.ts';
import { movedScans } from '../cloud/scans.ts';
import type { RecordLayout } from '../records.ts';
import { vec3 } from '../vector.ts';
import { moveAttributes } from './move-attributes.ts';
import { movedTriples, type Similarity } from './similarity.ts';

/** Of a step: a shift this near to a whole number of them is taken as that. */
const STEP_TOLERANCE = 1e-6;
/** A change of scale within this leaves the grid's steps as they are. */
const SAME_SCALE = 0.01;
/** An axis that a turn gives less of itself than this has no say in another's step. */
const SLIGHT_TILT = 0.1;

interface MovedPoints {
  layout: RecordLayout;
  recordsOf(chunk: Chunk): Promise<Uint8Array>;
}

/** Chunks stay compact under a similarity, so nothing is sorted again. No coordinate is rounded. */
export async function moveCloud(job: Job, cloud: CloudData, motion: Similarity): Promise<CloudData> {
  await job.store.needRoom(40 * cloud.pointCount);
  const onGrid = shiftedOnGrid(job, cloud, motion);
  const { layout, recordsOf }: MovedPoints = onGrid ?? {
    layout: layoutOfColumns([]),
    recordsOf: async (chunk) => bytesOf(movedTriples(motion, await readExactPoints(job.store, cloud, chunk))),
  };
  const moved = await withMovedChunks(job, cloud, layout, recordsOf);
  const grid = onGrid ? undefined : gridOf(cloud.coordinates);
  return {
    ...moved,
    ...(grid && { coordinates: { ...moved.coordinates, sourceGrid: gridAfter(grid, motion) } }),
    attributes: await moveAttributes(job, cloud.attributes, motion),
    ...(cloud.las && { las: cloud.las }),
    ...(cloud.scans && { scans: movedScans(cloud.scans, motion) }),
  };
}

/** A shift leaves whole numbers whole. The grid's offset takes up what is less than a step, or too far for 32 bits. */
function shiftedOnGrid(job: Job, { coordinates, bounds }: CloudData, motion: Similarity): MovedPoints | undefined {
  const { type, scaling, name } = coordinates;
  const isShift =
    motion.scale === 1 && motion.rotation.every((row, i) => row.every((value, j) => value === Number(i === j)));
  if (!isShift || type !== 'int32' || !scaling || !bounds) return undefined;
  const { scale } = scaling;
  const steps = vec3((axis) => {
    const wanted = Math.round(motion.shift[axis] / scale[axis]);
    const ends = [bounds.min, bounds.max].map((corner) => (corner[axis] - scaling.offset[axis]) / scale[axis]);
    return ends.every((end) => Math.abs(end + wanted) < 2 ** 31 - 2) ? wanted : 0;
  });
  const offset = vec3((axis) => {
    const rest = motion.shift[axis] - steps[axis] * scale[axis];
    return scaling.offset[axis] + (Math.abs(rest / scale[axis]) < STEP_TOLERANCE ? 0 : rest);
  });
  return {
    layout: {
      stride: 12,
      coordinates: { name, type, components: 3, offsets: [0, 4, 8], scaling: { scale, offset } },
      fields: [],
    },
    async recordsOf({ first, count }) {
      const { bytes } = await readColumn(job.store, coordinates, first, count);
      const values = new Int32Array(bytes.buffer);
      for (const [axis, step] of steps.entries()) for (let at = axis; at < values.length; at += 3) values[at] += step;
      return bytes;
    },
  };
}

/** A grid as fine as the old one was, along the new axes and in the new units. */
function gridAfter({ scale, offset }: Scaling, motion: Similarity): Scaling {
  const finest = motion.rotation.map((row) =>
    Math.min(...scale.filter((_, axis) => Math.abs(row[axis]) > SLIGHT_TILT).map(Math.abs)),
  );
  if (Math.abs(motion.scale - 1) <= SAME_SCALE) return { scale: finest, offset };
  const decimal = (step: number): number => Number(`1e${Math.floor(Math.log10(step * motion.scale) + 1e-9)}`);
  return { scale: finest.map(decimal), offset: [0, 0, 0] };
}
