import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { COLOR, type ColumnFormat } from '../../geometry/attribute.ts';
import { buildCloud } from '../../geometry/cloud/build-cloud.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { layoutOfColumns, recordsOfColumns } from '../../geometry/cloud/from-columns.ts';
import type { Records } from '../../geometry/records.ts';

const COLORS: ColumnFormat = { name: COLOR, type: 'uint8', components: 3 };

/** A run of a reconstruction's own points: x, y, z triples, and red, green, blue from 0 to 255. */
export interface TiePoints {
  positions: number[];
  colors: number[];
  /** `tracks` has an image's id and a keypoint's index for each observation. */
  observed?: { ids: number[]; errors: number[]; trackLengths: number[]; tracks: number[] };
}

export function emptyRun(withTracks = false): TiePoints {
  return {
    positions: [],
    colors: [],
    ...(withTracks && { observed: { ids: [], errors: [], trackLengths: [], tracks: [] } }),
  };
}

export async function buildTiePointCloud(job: Job, runs: AsyncIterable<TiePoints>): Promise<CloudData> {
  async function* records(): AsyncGenerator<Records> {
    for await (const { positions, colors } of runs) {
      const bytes = new Uint8Array(Uint8ClampedArray.from(colors).buffer);
      yield* recordsOfColumns(Float64Array.from(positions), [{ ...COLORS, bytes }]);
    }
  }
  const cloud = await buildCloud(job, layoutOfColumns([COLORS]), records());
  if (cloud.pointCount === 0) throw new InputError('the reconstruction has cameras, but no points');
  return cloud;
}
