import type { Job } from '../../core/job.ts';
import { BlobWriter, putBlob } from '../../core/store.ts';
import { encodeImage } from '../../formats/images/codecs.ts';
import { type Attribute, COLOR } from '../../geometry/attribute.ts';
import { sizeOf } from '../../geometry/bounds.ts';
import { type Chunk, type CloudData, readChunkPositions } from '../../geometry/cloud/cloud.ts';
import type { UpAxis } from '../../geometry/frame.ts';
import { measureExtent } from '../../geometry/layer.ts';
import type { SideFile } from '../context.ts';
import { COVERAGE_CLASSES } from './views-attribute.ts';

const MAX_PICTURE_SIDE = 2048;
/** Enough that few pixels inside the cloud are empty. */
const POINTS_PER_PIXEL = 8;
const MOST_VIEWS = Math.max(...COVERAGE_CLASSES.map(({ leastViews }) => leastViews));
const COLORS_BY_VIEWS = Uint8Array.from(
  Array.from({ length: MOST_VIEWS + 1 }).flatMap(
    (_, views) => COVERAGE_CLASSES.findLast(({ leastViews }) => views >= leastViews)?.color ?? [],
  ),
);

async function* coverageColors(job: Job, { chunks }: CloudData, views: Attribute): AsyncGenerator<[Chunk, Uint8Array]> {
  for (const [index, chunk] of chunks.entries()) {
    await job.advance('Mapping coverage', index / chunks.length);
    const counts = new Uint16Array(chunk.count);
    await job.store.read(views.values.blob, 2 * chunk.first, counts);
    const colors = new Uint8Array(3 * chunk.count);
    for (let point = 0; point < chunk.count; point++) {
      const from = 3 * Math.min(MOST_VIEWS, counts[point]);
      for (let c = 0; c < 3; c++) colors[3 * point + c] = COLORS_BY_VIEWS[from + c];
    }
    yield [chunk, colors];
  }
}

export async function paintCoverage(job: Job, cloud: CloudData, views: Attribute): Promise<Attribute> {
  await job.store.needRoom(3 * cloud.pointCount);
  const writer = await BlobWriter.create(job.store);
  for await (const [, colors] of coverageColors(job, cloud, views)) await writer.append(colors);
  return { name: COLOR, type: 'uint8', components: 3, values: writer.ref, range: [0, 255] };
}

/** The cloud from above, each pixel in the mean colour of its points, and the world file that places it in a GIS. */
export async function coveragePicture(job: Job, cloud: CloudData, views: Attribute, up: UpAxis): Promise<SideFile[]> {
  const { bounds, strays } = await measureExtent(job, cloud);
  // Seen from above, +y is at the top of a z-up model and -z at the top of a y-up one.
  const [axis, down, top] = up === 'z' ? [1, -1, bounds.max[1]] : [2, 1, bounds.min[2]];
  const [across, along] = [sizeOf(bounds)[0], sizeOf(bounds)[axis]];
  const maxSide = Math.min(MAX_PICTURE_SIDE, Math.sqrt(job.memoryBudget / 64));
  const pixelSize =
    Math.max(Math.sqrt((POINTS_PER_PIXEL * across * along) / cloud.pointCount), Math.max(across, along) / maxSide) || 1;
  const [width, height] = [across, along].map((side) => Math.max(1, Math.ceil(side / pixelSize)));
  const sums = new Float32Array(4 * width * height);
  for await (const [chunk, colors] of coverageColors(job, cloud, views)) {
    const positions = await readChunkPositions(job.store, cloud, chunk);
    const [shiftX, shiftY] = [chunk.origin[0] - bounds.min[0], chunk.origin[axis] - top];
    for (let at = 0; at < positions.length; at += 3) {
      const column = (positions[at] + shiftX) / pixelSize;
      const row = (down * (positions[at + axis] + shiftY)) / pixelSize;
      if (strays > 0 && !(column > -1 && column <= width && row > -1 && row <= height)) continue;
      const pixel = 4 * (Math.min(height - 1, row | 0) * width + Math.min(width - 1, column | 0));
      for (let c = 0; c < 3; c++) sums[pixel + c] += colors[at + c];
      sums[pixel + 3]++;
    }
  }
  const data = new Uint8Array(sums.length).map((_, at) =>
    at % 4 === 3 ? 255 * Math.sign(sums[at]) : Math.min(255, sums[at] / sums[at | 3]),
  );
  const world = [pixelSize, 0, 0, down * pixelSize, bounds.min[0] + pixelSize / 2, top + (down * pixelSize) / 2];
  return [
    { name: 'coverage.png', content: await putBlob(job.store, encodeImage({ width, height, data }, false)) },
    { name: 'coverage.pgw', content: await putBlob(job.store, new TextEncoder().encode(`${world.join('\n')}\n`)) },
  ];
}
