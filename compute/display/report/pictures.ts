import type { Job } from '../../core/job.ts';
import { rounded } from '../../core/wording.ts';
import { sizeOf } from '../../geometry/bounds.ts';
import { axisOf } from '../../geometry/cloud/point-fields.ts';
import type { Frame } from '../../geometry/frame.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import { factText } from '../fact-text.ts';
import { FIRST_VIEW_DIRECTIONS, UP_VECTORS } from '../framing.ts';
import { boundsToFrame } from '../kinds.ts';
import { element, type Markup } from '../markup.ts';
import { roundStep } from '../plots/layout.ts';
import { type PreviewItem, renderPicture } from '../preview/render-preview.ts';

const BYTES_PER_CALL = 8192;

/** The first view, and then a plan of what is low and wide, as a site is, or else the sides that the first hides. */
export async function drawPictures(job: Job, items: PreviewItem[], frame: Frame): Promise<Markup | undefined> {
  const bounds = items.length > 0 && boundsToFrame(items[0].data);
  if (!bounds) return undefined;
  const { up } = frame;
  const size = sizeOf(bounds);
  const isSite = frame.crs !== undefined || size[axisOf(up)] < 0.4 * Math.max(...size);
  const first = FIRST_VIEW_DIRECTIONS[up];
  const views: [string, Vec3][] = [
    ['From the front', first],
    isSite ? ['From above', UP_VECTORS[up]] : ['From behind and below', vec3((axis) => -first[axis])],
  ];
  const figures: Markup[] = [];
  for (const [caption, from] of views) {
    const { png, width } = await renderPicture(job, items, up, { from, background: [255, 255, 255] });
    const bar = Number(rounded(roundStep(width / 8)));
    figures.push(
      element(
        'figure',
        {},
        element('figcaption', {}, caption),
        element('img', { src: `data:image/png;base64,${base64Of(png)}`, alt: caption }),
        element(
          'div',
          { class: 'scale-bar', style: `width: ${rounded((100 * bar) / width, 4)}%` },
          factText('bar', bar, { figures: { bar: 'length' }, frame }),
        ),
      ),
    );
  }
  return element('div', { class: 'pictures' }, figures);
}

function base64Of(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += BYTES_PER_CALL)
    text += String.fromCharCode(...bytes.subarray(at, at + BYTES_PER_CALL));
  return btoa(text);
}
