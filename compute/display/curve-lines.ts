import { bytesOf } from '../core/scalars.ts';
import { getBlob, type StoreReader } from '../core/store.ts';
import type { CurveData } from '../geometry/curves.ts';
import { gather } from '../geometry/records.ts';
import type { Lines } from './camera-lines.ts';

export async function curveLines(store: StoreReader, { origin, positions, edges }: CurveData): Promise<Lines> {
  const nodes = bytesOf(await getBlob(store, positions, Float32Array));
  return { origin, positions: new Float32Array(gather(nodes, 12, await getBlob(store, edges, Uint32Array)).buffer) };
}
