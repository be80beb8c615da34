import { countBits } from '../../core/bits.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { BlobWriter } from '../../core/store.ts';
import { diagonalOf } from '../../geometry/bounds.ts';
import { coveredArea } from '../../geometry/cloud/chunk-spacing.ts';
import { CHUNK_POINTS, type Chunk, type CloudData } from '../../geometry/cloud/cloud.ts';
import { length, vec3 } from '../../geometry/vector.ts';
import { parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import { PLACED_POINTS } from '../visibility/placed-points.ts';
import type { SeenChunk } from '../visibility/visibility.ts';
import type { Overlaps } from './overlaps.ts';
import { type ChunkView, SAMPLE_VIEWS } from './sample-views.loop.ts';
import type { OpenPhoto } from './sampler.ts';
import type { Target } from './target.ts';
import { RUN_WORDS, recordWords, ViewRecords } from './view-records.ts';

const MAX_STAGED_BYTES = 16 * MEGABYTE;
const STAGED_FRACTION = 1 / 32;
/** The greatest spacing of a dense cloud, in a photo's pixels. */
const DENSE_PIXELS = 10;
/** A position, a normal, and a bit in each of three masks. */
const CHUNK_WORDS = 6 * CHUNK_POINTS + 3 * (CHUNK_POINTS / 32);

/** How many words are worth sharing between the cores at a time. */
export function stagedWords({ memoryBudget }: Job): number {
  return 2 * Math.floor(Math.min(MAX_STAGED_BYTES, STAGED_FRACTION * memoryBudget) / 8);
}

/**
 * Whether a chunk's points are better read with their noise taken off. A sparse cloud's are features that were matched in
 * the photos, and lie truer than any surface through them.
 */
function isDense(chunk: Chunk, { camera, lens }: OpenPhoto): boolean {
  const distance = length(vec3((axis) => (chunk.min[axis] + chunk.max[axis]) / 2 - camera.centre[axis]));
  return Math.sqrt(coveredArea(chunk) / chunk.count) * lens.fx < DENSE_PIXELS * distance;
}

/** One photo's records of one chunk. */
export interface LoggedViews {
  /** Add this to `starts` for places in the log, in words. */
  shift: number;
  starts: Uint32Array;
}

/**
 * Every view of every point, in the store. No view can be blended until all the photos have been compared, and this
 * spares decoding them twice.
 */
export class ViewLog {
  /** The photos that views are read from. Flush before one is taken away. */
  readonly photos = new Map<number, OpenPhoto>();
  /** By the chunk's first point. */
  readonly segments = new Map<number, LoggedViews[]>();
  private readonly inputs: Uint32Array;
  private readonly records: ViewRecords;
  private views: ChunkView[] = [];
  private usedInputs = 0;
  private usedRecords = 0;

  private constructor(
    private readonly job: Job,
    private readonly target: Target,
    private readonly unit: number,
    private readonly overlaps: Overlaps,
    private readonly writer: BlobWriter,
  ) {
    const wholeChunk = (CHUNK_POINTS / PLACED_POINTS) * recordWords(target, PLACED_POINTS);
    this.inputs = sharedArray(Uint32Array, Math.max(CHUNK_WORDS, stagedWords(job)));
    this.records = new ViewRecords(sharedArray(Int32Array, Math.max(wholeChunk, stagedWords(job))), target);
  }

  static async create(job: Job, { bounds }: CloudData, target: Target, overlaps: Overlaps): Promise<ViewLog> {
    return new ViewLog(job, target, (bounds && diagonalOf(bounds)) || 1, overlaps, await BlobWriter.create(job.store));
  }

  get blob(): string {
    return this.writer.ref.blob;
  }

  async add({ chunk, visibilities, positions, onSurface = positions, normals }: SeenChunk): Promise<void> {
    const staged = new Map<Float32Array | undefined, Float32Array>();
    const stage = (triples: Float32Array | undefined): Float32Array => {
      const copy = staged.get(triples) ?? this.stageFloats(triples, chunk.count);
      staged.set(triples, copy);
      return copy;
    };
    for (const { cameraView, mask, clearances } of visibilities) {
      const photo = this.photos.get(cameraView.index);
      if (!photo) continue;
      const places = isDense(chunk, photo) ? onSurface : positions;
      const sizes = this.recordSizes(mask);
      const recordsEnd = sizes.reduce((sum, size) => sum + size, this.usedRecords);
      const unstaged = [places, normals].filter((triples) => !staged.has(triples)).length;
      const inputsEnd = this.usedInputs + 3 * chunk.count * unstaged + 3 * mask.length;
      if (recordsEnd > this.records.words.length || inputsEnd > this.inputs.length) {
        await this.flush();
        staged.clear();
      }
      const starts = [this.usedRecords];
      for (const size of sizes) starts.push(starts[starts.length - 1] + size);
      this.usedRecords = starts[sizes.length];
      this.views.push({
        photo: cameraView.index,
        chunk,
        positions: stage(places),
        normals: stage(normals),
        mask: this.stageMask(mask),
        clearances: clearances && [this.stageMask(clearances[0]), this.stageMask(clearances[1])],
        starts,
      });
    }
  }

  /** Reads the photos for the views that are waiting, on all cores, and stores their records. */
  async flush(): Promise<void> {
    const { job, target, unit, views, records, segments } = this;
    if (views.length === 0) return;
    const { stage, fraction } = job.progress;
    const sampling = { target, unit, photos: Object.fromEntries(this.photos), views, words: records.words };
    await parallelFor(job, SAMPLE_VIEWS, views.length, sampling, { stage, progress: [fraction, fraction], grain: 1 });
    const shift = this.writer.ref.bytes / 4;
    for (const { chunk, starts } of views) {
      if (!segments.has(chunk.first)) segments.set(chunk.first, []);
      segments.get(chunk.first)?.push({ shift, starts: Uint32Array.from(starts) });
      for (let run = 0; run + 1 < starts.length; run++)
        if (starts[run] < starts[run + 1]) this.overlaps.add(records, starts[run], chunk.first + PLACED_POINTS * run);
    }
    await job.store.needRoom(4 * this.usedRecords);
    await this.writer.append(records.words.subarray(0, this.usedRecords));
    [this.views, this.usedInputs, this.usedRecords] = [[], 0, 0];
  }

  private recordSizes(mask: Uint32Array): number[] {
    const sizes: number[] = [];
    for (let first = 0; first < mask.length; first += RUN_WORDS) {
      let views = 0;
      for (let word = first, end = Math.min(mask.length, first + RUN_WORDS); word < end; word++)
        views += countBits(mask[word]);
      sizes.push(recordWords(this.target, views));
    }
    return sizes;
  }

  private stageMask(mask: Uint32Array): Uint32Array {
    this.inputs.set(mask, this.usedInputs);
    this.usedInputs += mask.length;
    return this.inputs.subarray(this.usedInputs - mask.length, this.usedInputs);
  }

  private stageFloats(triples: Float32Array | undefined, count: number): Float32Array {
    const staged = new Float32Array(this.inputs.buffer, 4 * this.usedInputs, 3 * count);
    this.usedInputs += staged.length;
    if (triples) staged.set(triples.subarray(0, staged.length));
    else staged.fill(0);
    return staged;
  }
}
