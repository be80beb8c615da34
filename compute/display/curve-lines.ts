import { bytesOf } from '../core/scalars.ts';
import type { StoreReader } from '../core/store.ts';
import { type CurveData, loadCurves } from '../geometry/curves.ts';
import { gather } from '../geometry/reorder.ts';
import type { DrawnLines } from './camera-lines.ts';

export async function curveLines(store: StoreReader, data: CurveData): Promise<DrawnLines> {
  const { origin, positions, edges } = await loadCurves(store, data);
  return { origin, positions: new Float32Array(gather(bytesOf(positions), 12, edges).buffer) };
}
