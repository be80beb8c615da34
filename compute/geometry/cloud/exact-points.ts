import type { StoreReader } from '../../core/store.ts';
import { columnValues, readColumn } from '../attribute.ts';
import type { Chunk, CloudData } from './cloud.ts';

/** Absolute x, y, z of a run of points, exactly as an export would write them. */
export async function readExactPoints(
  store: StoreReader,
  cloud: CloudData,
  { first, count }: Pick<Chunk, 'first' | 'count'>,
): Promise<Float64Array> {
  const values = columnValues(await readColumn(store, cloud.coordinates, first, count));
  return values instanceof Float64Array ? values : new Float64Array(values);
}
