import type { Ring } from '../../geometry/ring.ts';
import { Nearest, PointTree } from '../spatial/point-tree.ts';
import type { Segment } from './cut-triangles.ts';
import type { SectionOutline } from './outlines.ts';

interface Joint {
  point: Ring[number];
  number: number;
  /** Where its unused segments lead. Those that start here come last, and are taken first. */
  others: Joint[];
}

/** Joins segments at equal ends, and then loose ends that are within `gap`, as across a crack between two CAD faces. */
export function joinSegments(segments: Segment[], gap = 0): SectionOutline[] {
  const joints = new Map<string, Joint>();
  const jointAt = (point: Ring[number]): Joint => {
    const joint = joints.get(String(point)) ?? { point, number: joints.size, others: [] };
    joints.set(String(point), joint);
    return joint;
  };
  for (const [from, to] of withoutRepeats(segments.map(([from, to]) => [jointAt(from), jointAt(to)]))) {
    from.others.push(to);
    to.others.unshift(from);
  }
  const all = [...joints.values()];
  if (gap > 0) bridge(all.filter(isLoose), gap);
  const outlines: SectionOutline[] = [];
  for (const start of all) if (isLoose(start)) outlines.push(walkFrom(start));
  for (const start of all) while (start.others.length > 0) outlines.push(walkFrom(start));
  return outlines.filter(({ points, isClosed }) => points.length > (isClosed ? 2 : 1));
}

const isLoose = ({ others }: Joint): boolean => others.length % 2 === 1;

/** A segment that runs both ways is the face between two bodies, and goes; unless most do, as on a two-sided mesh. */
function withoutRepeats(links: Joint[][]): Joint[][] {
  const keyOf = (from: Joint, to: Joint): string => `${from.number} ${to.number}`;
  const distinct = new Map(links.filter(([from, to]) => from !== to).map((link) => [keyOf(link[0], link[1]), link]));
  const single = [...distinct.values()].filter(([from, to]) => !distinct.has(keyOf(to, from)));
  if (10 * single.length > distinct.size) return single;
  return [...distinct.values()].filter(([from, to]) => from.number < to.number || !distinct.has(keyOf(to, from)));
}

function bridge(ends: Joint[], gap: number): void {
  const tree = new PointTree(Float64Array.from(ends.flatMap(({ point }) => [...point, 0])));
  const nearest = new Nearest(4);
  for (const end of ends) {
    if (!isLoose(end)) continue;
    nearest.clear(gap * gap);
    tree.search(...end.point, 0, nearest);
    const other = Array.from(nearest.indices, (index) => ends[tree.order[index]]).find(
      (one) => one && one !== end && isLoose(one) && !end.others.includes(one),
    );
    if (!other) continue;
    end.others.unshift(other);
    other.others.unshift(end);
  }
}

function walkFrom(start: Joint): SectionOutline {
  const points: Ring = [];
  const canClose = !isLoose(start);
  for (let joint = start; ; ) {
    points.push(joint.point);
    const next = joint.others.pop();
    if (!next) return { points, isClosed: false };
    next.others.splice(next.others.indexOf(joint), 1);
    if (next === start && canClose) return { points, isClosed: true };
    joint = next;
  }
}
