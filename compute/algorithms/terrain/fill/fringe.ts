/** How many cells round one `dropFringe` looks at, for each cell of its `reach`. */
export const FRINGE_MARGIN = 3;

/**
 * Empties the cells within `reach` of a gap, which hold the feet of walls and the skirts of bushes and would bend a
 * spline upwards. A thin patch with no solid ground behind it is all that is known there, and stays.
 */
export function dropFringe(heights: Float32Array, width: number, reach: number): void {
  if (reach === 0) return;
  const gaps = gapsIn(heights);
  if (!gaps.includes(1)) return;
  const isNearGap = near(gaps, 1, width, reach);
  emptyWhereBoth(heights, isNearGap, near(isNearGap, 0, width, 2 * reach));
}

function gapsIn(heights: Float32Array): Uint8Array {
  const gaps = new Uint8Array(heights.length);
  for (let at = 0; at < heights.length; at++) if (Number.isNaN(heights[at])) gaps[at] = 1;
  return gaps;
}

function emptyWhereBoth(heights: Float32Array, one: Uint8Array, other: Uint8Array): void {
  for (let at = 0; at < heights.length; at++) if (one[at] & other[at]) heights[at] = Number.NaN;
}

/** Marks the cells that have one of value `wanted` within a square of `reach`. Rows run into each other, in the margin. */
function near(mask: Uint8Array, wanted: number, width: number, reach: number): Uint8Array {
  const marks = new Uint8Array(mask.length);
  const marked = new Int32Array(width);
  for (let start = mask.indexOf(wanted); start >= 0; ) {
    const after = mask.indexOf(1 - wanted, start);
    const end = Math.min(mask.length, after < 0 ? Infinity : after + reach);
    for (
      let at = Math.max(0, start - reach), column = at % width;
      at < end;
      at++, column = column + 1 < width ? column + 1 : 0
    ) {
      const last = Math.min(mask.length - 1, at + reach * width);
      let to = Math.max(marked[column], column, at - reach * width);
      for (; to <= last; to += width) marks[to] = 1;
      marked[column] = to;
    }
    start = after < 0 ? -1 : mask.indexOf(wanted, after);
  }
  return marks;
}
