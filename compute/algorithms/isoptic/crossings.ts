import type { AngleGap } from './level.ts';

export const ENOUGH_ROUNDS = 48;
/** The first try keeps this far from the ends, so that the triangles round a node have some area. */
const END_MARGIN = 0.002;

/** Segments along each of which the gap changes sign. */
export class Brackets {
  readonly starts: Float64Array;
  readonly spans: Float64Array;
  /** The gaps at the two ends of each. They may be guesses. */
  readonly gaps: Float64Array;
  /** How many tries each is worth. */
  readonly rounds: Uint8Array;

  constructor(readonly count: number) {
    this.starts = new Float64Array(3 * count);
    this.spans = new Float64Array(3 * count);
    this.gaps = new Float64Array(2 * count);
    this.rounds = new Uint8Array(count).fill(ENOUGH_ROUNDS);
  }
}

export interface Crossings {
  /** Each was measured as it stands here, in float32. */
  points: Float32Array;
  /** Whether it came within the tolerance. */
  isFound: Uint8Array;
}

/** By false position on all segments at once, with a bisection now and then in case one end stays put. */
export async function findCrossings(level: AngleGap, segments: Brackets): Promise<Crossings> {
  const { count, starts, spans, gaps, rounds } = segments;
  const [points, isFound] = [new Float32Array(3 * count), new Uint8Array(count)];
  const [ends, tried] = [new Float64Array(2 * count), new Float64Array(count)];
  const open = new Uint32Array(count);
  for (let segment = 0; segment < count; segment++) {
    open[segment] = segment;
    ends[2 * segment + 1] = 1;
  }
  for (let round = 0, size = count; size > 0; round++) {
    const tries = new Float32Array(3 * size);
    const margin = round === 0 ? END_MARGIN : 0;
    for (let place = 0; place < size; place++) {
      const segment = open[place];
      const at = 2 * segment;
      const width = ends[at + 1] - ends[at];
      // The ends' gaps may be guesses that are both off by much the same, so the second try goes by their slope alone.
      const stepped = (tried[segment] - ends[at]) / width;
      const secant = round > 2 && round % 2 === 1 ? 0.5 : gaps[at] / (gaps[at] - gaps[at + 1]);
      const fraction = round === 1 && stepped > 0 && stepped < 1 ? stepped : secant;
      tried[segment] = ends[at] + width * Math.min(1 - margin, Math.max(margin, fraction));
      for (let axis = 0; axis < 3; axis++) {
        tries[3 * place + axis] = starts[3 * segment + axis] + tried[segment] * spans[3 * segment + axis];
        points[3 * segment + axis] = tries[3 * place + axis];
      }
    }
    const found = await level.gapsAt(tries, 'Placing vertices', 1 - size / count, size / count);
    size = 0;
    for (let place = 0; place < found.length; place++) {
      const segment = open[place];
      if (level.accepts(found[place])) isFound[segment] = 1;
      else if (round + 1 < rounds[segment]) {
        const replaced = 2 * segment + (found[place] < 0 === gaps[2 * segment] < 0 ? 0 : 1);
        ends[replaced] = tried[segment];
        tried[segment] -= found[place] / (gaps[2 * segment + 1] - gaps[2 * segment]);
        gaps[replaced] = found[place];
        open[size++] = segment;
      }
    }
  }
  return { points, isFound };
}
