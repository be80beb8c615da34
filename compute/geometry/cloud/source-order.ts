import { getBlob, type StoreReader } from '../../core/store.ts';
import { type Attribute, elementBytes } from '../attribute.ts';
import { scatter } from '../reorder.ts';
import type { CloudData } from './cloud.ts';

/** An attribute's bytes in the order that the points were given in. The cloud must have kept all of them. */
export async function inSourceOrder(store: StoreReader, cloud: CloudData, attribute: Attribute): Promise<Uint8Array> {
  const stored = await getBlob(store, attribute.values, Uint8Array);
  const ordered = new Uint8Array(stored.length);
  scatter(stored, elementBytes(attribute), await getBlob(store, cloud.sourceIndices, Uint32Array), ordered);
  return ordered;
}
