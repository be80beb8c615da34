import type { Job } from '../../core/job.ts';
import { grouped, rounded } from '../../core/wording.ts';
import { type Attribute, DISTANCE, elementBytes, readColumn, THICKNESS } from '../../geometry/attribute.ts';
import { HEIGHT } from '../../geometry/cloud/point-fields.ts';
import type { Frame } from '../../geometry/frame.ts';
import { labelsOf } from '../../geometry/layer.ts';
import { categoryOf, PATCH } from '../categories.ts';
import { colorScaleOf, colouringAttribute, endsInWords, shownRange } from '../color-scale.ts';
import { cssColor, cssGradient } from '../colors.ts';
import { emptyHistogram, hasBinPerLabel, tally } from '../histogram.ts';
import { element, type Markup } from '../markup.ts';
import { axisTitle } from '../plots/layout.ts';
import type { PreviewItem } from '../preview/render-preview.ts';

const RUN = 2 ** 20;
const MOST_CATEGORIES = 40;

/** What the colours of an item's picture mean, if they stand for values or classes. */
export async function drawLegend(job: Job, item: PreviewItem, { up, units }: Frame): Promise<Markup | undefined> {
  const scale = colorScaleOf({ ...item, up });
  const attribute = colouringAttribute({ ...item, up });
  if (scale) {
    const isLength = attribute?.diverging !== undefined || [HEIGHT, DISTANCE, THICKNESS].includes(scale.name);
    const ends = shownRange(scale);
    const { tolerance } = attribute?.diverging ?? {};
    return element(
      'figure',
      { class: 'legend' },
      element(
        'figcaption',
        {},
        axisTitle({ label: scale.name, dimension: isLength ? 'length' : undefined }, units),
        tolerance !== undefined && `, green within ${rounded(tolerance)}`,
      ),
      element('div', { class: 'scale', style: `background: ${cssGradient(scale.stopsBetween(ends))}` }),
      element(
        'div',
        { class: 'ends' },
        endsInWords(scale, ends).map((end) => element('span', {}, end)),
      ),
    );
  }
  if (!attribute || attribute.name === PATCH || !hasBinPerLabel(attribute)) return undefined;
  const materials = labelsOf(item.data);
  const rows = (await countLabels(job, attribute)).flatMap((count, bin) => {
    const { label, color } = categoryOf(attribute, attribute.range[0] + bin, materials);
    const style = `border-color: ${cssColor(color)}`;
    return count > 0 ? [element('span', { class: 'category', style }, `${label}: ${grouped(count)}`)] : [];
  });
  return element('figure', {}, element('figcaption', {}, attribute.name), rows.slice(0, MOST_CATEGORIES));
}

async function countLabels(job: Job, attribute: Attribute): Promise<number[]> {
  const counts = emptyHistogram(attribute);
  const total = attribute.values.bytes / elementBytes(attribute);
  for (let first = 0; first < total; first += RUN) {
    await job.advance('Counting values', first / total);
    tally(counts, attribute, await readColumn(job.store, attribute, first, Math.min(RUN, total - first)));
  }
  return counts;
}
