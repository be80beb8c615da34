import { encode } from 'fast-png';
import type { Job } from '../../core/job.ts';
import { unionOf } from '../../geometry/bounds.ts';
import type { UpAxis } from '../../geometry/frame.ts';
import type { LayerData } from '../../geometry/layer.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { BACKGROUND, type Rgb } from '../colors.ts';
import { FIRST_VIEW_DIRECTIONS } from '../framing.ts';
import { boundsToFrame, displayOf } from '../kinds.ts';
import { Canvas } from './canvas.ts';
import { ParallelView } from './parallel-view.ts';

const [WIDTH, HEIGHT] = [1024, 768];

export interface PreviewItem {
  data: LayerData;
  colorBy?: string;
}

export interface Picture {
  png: Uint8Array;
  /** In the items' units. */
  width: number;
}

/** A PNG of the items from three quarters. */
export async function renderPreview(job: Job, items: PreviewItem[], up: UpAxis): Promise<Uint8Array> {
  return (await renderPicture(job, items, up, { from: FIRST_VIEW_DIRECTIONS[up], background: BACKGROUND })).png;
}

/** Drawn on the CPU, so that it needs neither a display nor an adapter. Curves show through what was drawn before. */
export async function renderPicture(
  job: Job,
  items: PreviewItem[],
  up: UpAxis,
  { from, background }: { from: Vec3; background: Rgb },
): Promise<Picture> {
  const canvas = new Canvas(2 * WIDTH, 2 * HEIGHT);
  const bounds = unionOf(items.flatMap(({ data }) => boundsToFrame(data) ?? []));
  const view = new ParallelView(bounds, from, up, canvas.width, canvas.height);
  for (const { data, colorBy } of items) {
    canvas.showsThrough = data.kind === 'curves';
    await displayOf(data).draw({ job, canvas, view, colorBy, up }, data);
  }
  const png = encode({ width: WIDTH, height: HEIGHT, channels: 3, data: canvas.develop(background) });
  return { png, width: canvas.width / view.pixelsPerUnit };
}
