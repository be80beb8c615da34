import { countBits } from '../../core/bits.ts';
import { mix32 } from '../../core/random.ts';
import { sequence } from '../../geometry/records.ts';
import { PLACED_POINTS } from '../visibility/placed-points.ts';
import { RECORD, type ViewRecords } from './view-records.ts';

const VIEWS_PER_PHOTO = { least: 100, most: 1000 };
const VIEWS = { least: 2 ** 15, usualMost: 2 ** 18 };

/** Pairs of views of one point. Pair `i` is of views `2i` and `2i + 1`. */
export interface ViewPairs {
  photos: Uint32Array;
  /** An array for each band. */
  values: Float64Array[];
}

/** The views of an even sample of the points, which is halved whenever it is full. */
export class Overlaps {
  private readonly points: Uint32Array;
  private readonly photos: Uint32Array;
  private readonly values: Float64Array[];
  private count = 0;
  private stride = 1;

  constructor(photoCount: number, bands: number) {
    const capacity = Math.max(
      VIEWS.least,
      VIEWS_PER_PHOTO.least * photoCount,
      Math.min(VIEWS.usualMost, VIEWS_PER_PHOTO.most * photoCount),
    );
    [this.points, this.photos] = [new Uint32Array(capacity), new Uint32Array(capacity)];
    this.values = Array.from({ length: bands }, () => new Float64Array(capacity));
  }

  add(records: ViewRecords, record: number, firstPoint: number): void {
    const { words } = records;
    const mask = record + RECORD.mask;
    const nextFrom = (place: number): number =>
      this.stride * Math.ceil((firstPoint + place) / this.stride) - firstPoint;
    for (let place = nextFrom(0), word = 0, before = 0; place < PLACED_POINTS; place = nextFrom(place + 1)) {
      for (; word < place >> 5; word++) before += countBits(words[mask + word]);
      if (((words[mask + word] >>> place) & 1) === 0) continue;
      const view = before + countBits(words[mask + word] & ~(-1 << place));
      this.points[this.count] = firstPoint + place;
      this.photos[this.count] = words[record + RECORD.photo];
      for (const [band, values] of this.values.entries()) values[this.count] = records.valueOf(record, view, band);
      for (this.count++; this.count === this.points.length; ) this.halve();
    }
  }

  /** Each view with one other of its point, so that the pairs are no more than the views. */
  pairs(): ViewPairs {
    const { points, photos, count } = this;
    const order = sequence(count).sort((a, b) => points[a] - points[b] || photos[a] - photos[b]);
    const paired: number[] = [];
    for (let first = 0, end = 0; first < count; first = end) {
      while (end < count && points[order[end]] === points[order[first]]) end++;
      const views = end - first;
      if (views < 2) continue;
      const step = 1 + ((mix32(points[order[first]]) >>> 0) % (views - 1));
      for (let view = 0; view < views; view++) paired.push(order[first + view], order[first + ((view + step) % views)]);
    }
    const views = Uint32Array.from(paired);
    return {
      photos: views.map((view) => photos[view]),
      values: this.values.map((values) => new Float64Array(views).map((view) => values[view])),
    };
  }

  private halve(): void {
    this.stride *= 2;
    let kept = 0;
    for (let view = 0; view < this.count; view++) {
      if (this.points[view] % this.stride !== 0) continue;
      this.points[kept] = this.points[view];
      this.photos[kept] = this.photos[view];
      for (const values of this.values) values[kept] = values[view];
      kept++;
    }
    this.count = kept;
  }
}
