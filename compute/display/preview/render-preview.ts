import { encode } from 'fast-png';
import type { Job } from '../../core/job.ts';
import { unionOf } from '../../geometry/bounds.ts';
import type { UpAxis } from '../../geometry/frame.ts';
import type { LayerData } from '../../geometry/layer.ts';
import { boundsToFrame, displayOf } from '../kinds.ts';
import { Canvas } from './canvas.ts';
import { ParallelView } from './parallel-view.ts';

const [WIDTH, HEIGHT] = [1024, 768];

export interface PreviewItem {
  data: LayerData;
  colorBy?: string;
}

/** A PNG of the items from three quarters, drawn on the CPU so that it needs neither a display nor an adapter. */
export async function renderPreview(job: Job, items: PreviewItem[], up: UpAxis): Promise<Uint8Array> {
  const canvas = new Canvas(2 * WIDTH, 2 * HEIGHT);
  const view = new ParallelView(
    unionOf(items.flatMap(({ data }) => boundsToFrame(data) ?? [])),
    up,
    canvas.width,
    canvas.height,
  );
  for (const { data, colorBy } of items) await displayOf(data).draw({ job, canvas, view, colorBy, up }, data);
  return encode({ width: WIDTH, height: HEIGHT, channels: 3, data: canvas.develop() });
}
