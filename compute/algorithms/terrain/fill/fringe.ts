/** How many cells round one `dropFringe` looks at, for each cell of its `reach`. */
export const FRINGE_MARGIN = 3;

/**
 * Empties the cells within `reach` of a gap, which hold the feet of walls and the skirts of bushes and would bend a
 * spline upwards. A thin patch with no solid ground behind it is all that is known there, and stays.
 */
export function dropFringe(heights: Float32Array, width: number, reach: number): void {
  if (reach === 0) return;
  const isNearGap = new Uint8Array(heights.length);
  for (let at = 0; at < heights.length; at++) if (Number.isNaN(heights[at])) isNearGap[at] = 1;
  if (!isNearGap.includes(1)) return;
  spread(isNearGap, width, reach);
  const isNearSolid = new Uint8Array(heights.length);
  for (let at = 0; at < heights.length; at++) isNearSolid[at] = 1 - isNearGap[at];
  spread(isNearSolid, width, 2 * reach);
  for (let at = 0; at < heights.length; at++) if (isNearGap[at] & isNearSolid[at]) heights[at] = Number.NaN;
}

/** Dilation by a square, in doubling steps. */
function spread(mask: Uint8Array, width: number, reach: number): void {
  for (let done = 0; done < reach; ) {
    const cells = Math.min(done + 1, reach - done);
    for (const step of [cells, cells * width]) {
      for (let at = 0; at < mask.length - step; at++) mask[at] |= mask[at + step];
      for (let at = mask.length - 1; at >= step; at--) mask[at] |= mask[at - step];
    }
    done += cells;
  }
}
