import type { Bounds } from '../../geometry/bounds.ts';
import type { DetailNode } from './detail-node.ts';

export interface DetailView {
  sees(bounds: Bounds): boolean;
  /** At the nearest part of the box. */
  pixelsPerUnit(bounds: Bounds): number;
}

/** A sample whose points are closer on the screen than this, in pixels, needs no more. */
const FINE_ENOUGH = 0.8;

/**
 * The nodes to draw, coarsest on the screen first. They cover all that is in view once, and hold at most `budget`
 * points, unless the overview alone has more.
 */
export function chooseNodes(overview: DetailNode, view: DetailView, budget: number): DetailNode[] {
  if (!view.sees(overview.bounds)) return [];
  const rated = (node: DetailNode): { node: DetailNode; gap: number } => ({
    node,
    gap: node.spacing * view.pixelsPerUnit(node.bounds) || 0,
  });
  const chosen: DetailNode[] = [];
  /** From the finest to the coarsest. */
  const open = [rated(overview)];
  let total = overview.pointCount;
  for (let next = open.pop(); next; next = open.pop()) {
    const { node, gap } = next;
    const parts = gap > FINE_ENOUGH && !node.isComplete && node.children.filter(({ bounds }) => view.sees(bounds));
    const added = parts ? parts.reduce((sum, { pointCount }) => sum + pointCount, -node.pointCount) : 0;
    if (!parts || (added > 0 && total + added > budget)) {
      chosen.push(node);
      continue;
    }
    total += added;
    for (const part of parts.map(rated)) {
      const place = open.findIndex((other) => other.gap > part.gap);
      open.splice(place < 0 ? open.length : place, 0, part);
    }
  }
  return chosen;
}

export interface DrawRange {
  start: number;
  count: number;
}

/**
 * What to draw while some of the chosen nodes are still being read: for each of those, its own part of the nearest
 * ancestor that is loaded. So no place is drawn twice or left empty. The overview must be loaded.
 */
export function rangesToDraw(
  chosen: DetailNode[],
  isLoaded: (node: DetailNode) => boolean,
): Map<DetailNode, DrawRange[]> {
  const ranges = new Map<DetailNode, DrawRange[]>();
  for (const node of [...chosen].sort((a, b) => a.first - b.first)) {
    let source = node;
    while (!isLoaded(source) && source.parent) source = source.parent;
    const range = source.rangeOf(node);
    const earlier = ranges.get(source) ?? [];
    const last = earlier.at(-1);
    if (last && last.start + last.count === range.start) last.count += range.count;
    else ranges.set(source, [...earlier, range]);
  }
  return ranges;
}
