import type { Job } from '../../core/job.ts';
import { asNumbers, type NumberArray, type NumberType, newNumbers, SCALAR_BYTES } from '../../core/scalars.ts';
import { BlobWriter } from '../../core/store.ts';
import { type Attribute, COLOR, fullBrightness, RangeTracker, readColumn } from '../../geometry/attribute.ts';
import type { Chunk, CloudData } from '../../geometry/cloud/cloud.ts';
import { BLEND, type Blends } from './blends.ts';
import type { Target } from './target.ts';

interface Output {
  name: string;
  type: NumberType;
  components: number;
  fill(values: NumberArray, blends: NumberArray, chunk: Chunk): void | Promise<void>;
}

/** Points that no photo saw keep the colour that they had, or are black. */
function colorOutput(job: Job, cloud: CloudData, stride: number, isDeep: boolean): Output {
  const old = cloud.attributes.find(({ name, components }) => name === COLOR && components >= 3);
  const full = isDeep || (old && fullBrightness(old) > 255) ? 65_535 : 255;
  const fill = async (colors: NumberArray, blends: NumberArray, { first, count }: Chunk): Promise<void> => {
    if (old) {
      const kept = asNumbers(old.type, (await readColumn(job.store, old, first, count)).bytes);
      keepUnseen(blends, stride, kept, old.components, fullBrightness(old));
    }
    roundColors(blends, stride, full, colors);
  };
  return { name: COLOR, type: full > 255 ? 'uint16' : 'uint8', components: 3, fill };
}

/** Gives the blends that have no view their points' own colours. */
function keepUnseen(blends: NumberArray, stride: number, colors: NumberArray, components: number, full: number): void {
  for (let at = 0, from = 0; at < blends.length; at += stride, from += components) {
    if (blends[at + BLEND.views] > 0) continue;
    for (let c = 0; c < 3; c++) blends[at + BLEND.values + c] = colors[from + c] / full;
  }
}

function roundColors(blends: NumberArray, stride: number, full: number, colors: NumberArray): void {
  for (let at = BLEND.values, to = 0; to < colors.length; at += stride, to += 3) {
    colors[to] = Math.min(full, (full * blends[at] + 0.5) | 0);
    colors[to + 1] = Math.min(full, (full * blends[at + 1] + 0.5) | 0);
    colors[to + 2] = Math.min(full, (full * blends[at + 2] + 0.5) | 0);
  }
}

/** Returns how many points have a view. */
function copyViews(blends: NumberArray, stride: number, views: NumberArray): number {
  let seen = 0;
  for (let point = 0, at = BLEND.views; point < views.length; point++, at += stride) {
    views[point] = blends[at];
    seen += +(blends[at] > 0);
  }
  return seen;
}

function fieldOutputs({ fields = [], bands, isWide }: Target, stride: number): Output[] {
  const output = (name: string, word: number, isSpread: boolean): Output => ({
    name,
    type: isWide ? 'float64' : 'float32',
    components: 1,
    fill: (values, blends) => {
      for (let point = 0; point < values.length; point++) {
        const views = blends[stride * point + BLEND.views];
        const stored = blends[stride * point + word];
        values[point] = views === 0 ? Number.NaN : isSpread ? Math.sqrt(stored / views) : stored;
      }
    },
  });
  return fields.flatMap((name, band) => [
    output(name, BLEND.values + band, false),
    output(`${name}_spread`, BLEND.values + 2 * bands + band, true),
  ]);
}

/** The finished attributes, the one to show first and the count of views last, and how many points have a view. */
export async function finishColumns(
  job: Job,
  cloud: CloudData,
  blends: Blends,
  target: Target,
  isDeep: boolean,
): Promise<{ attributes: Attribute[]; colored: number }> {
  const { stride } = blends;
  let colored = 0;
  const outputs = target.fields ? fieldOutputs(target, stride) : [colorOutput(job, cloud, stride, isDeep)];
  outputs.push({
    name: `${outputs[0].name}_views`,
    type: 'uint16',
    components: 1,
    fill: (views, run) => {
      colored += copyViews(run, stride, views);
    },
  });
  await job.store.needRoom(
    cloud.pointCount * outputs.reduce((sum, { type, components }) => sum + SCALAR_BYTES[type] * components, 0),
  );
  const columns: (Output & { writer: BlobWriter; tracker: RangeTracker })[] = [];
  for (const output of outputs)
    columns.push({ ...output, writer: await BlobWriter.create(job.store), tracker: new RangeTracker() });

  for (const [index, chunk] of cloud.chunks.entries()) {
    await job.advance('Blending', index / cloud.chunks.length);
    const run = await blends.read(chunk);
    for (const { type, components, fill, writer, tracker } of columns) {
      const values = newNumbers(type, components * chunk.count);
      await fill(values, run, chunk);
      tracker.add(values);
      await writer.append(values);
    }
  }
  const attributes = columns.map(({ name, type, components, writer, tracker }): Attribute => {
    // Dark 16-bit colours would otherwise be taken for 8-bit ones.
    const range: [number, number] = name === COLOR && type === 'uint16' ? [0, 65_535] : tracker.range;
    return { name, type, components, values: writer.ref, range };
  });
  return { attributes, colored };
}
