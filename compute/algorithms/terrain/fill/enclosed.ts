/**
 * Marks the cells that lie well inside a site, given those that it covers: all but the open country round it, and the
 * cells beside that. A void that is larger than the site, as within a ring road, is open too. The first cell is outside.
 */
export function enclosedCells(covered: Uint8Array, width: number): Uint8Array {
  const enclosed = new Uint8Array(covered.length).fill(1);
  const siteCells = covered.reduce((sum, flag) => sum + flag, 0);
  const isReached = covered.slice();
  const queue = new Int32Array(covered.length);
  let end = 0;
  const reach = (cell: number): void => {
    if (isReached[cell] !== 0) return;
    isReached[cell] = 1;
    queue[end++] = cell;
  };
  for (let seed = 0; seed < covered.length; seed++) {
    end = 0;
    reach(seed);
    // Both ends of every row are outside, so a step may wrap round.
    for (let at = 0; at < end; at++) {
      reach(queue[at] - 1);
      reach(queue[at] + 1);
      reach(queue[at] - width);
      reach(queue[at] + width);
    }
    for (let at = 0; (seed === 0 || end > siteCells) && at < end; at++)
      for (let middle = queue[at] - width; middle <= queue[at] + width; middle += width)
        enclosed[middle - 1] = enclosed[middle] = enclosed[middle + 1] = 0;
  }
  return enclosed;
}
