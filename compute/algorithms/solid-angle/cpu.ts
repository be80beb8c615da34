import { toWorld } from '../../geometry/camera.ts';
import { add, normalize, scale, type Vec3 } from '../../geometry/vector.ts';
import { ARC_WORDS, ArcList, CHANGE, FROM, TO } from './arcs.ts';
import { areaWithHolesFilled } from './outer-contour.ts';
import { coverBehind, findSilhouette } from './silhouette.ts';
import type { Subject } from './subject.ts';
import { Sweep } from './sweep.ts';
import { frameAt, type ViewFrame } from './view-frame.ts';

/** Moves an eye off whatever it is exactly in line with. It is far below the precision of a mesh's coordinates. */
const NUDGE: Vec3 = [0.7548776662e-10, 0.569840291e-10, 0.4301597091e-10];
const MAX_NUDGES = 12;
const OUTLINES_PER_UNION = 8;
/** So few groups hide too little to repay a sweep of their own. */
const MOST_AS_ONE = 16;

/** The view of a subject from one eye at a time, in float64 and working coordinates. */
export class CpuView {
  /** For each depth of `unite`. */
  private readonly lists: ArcList[] = [];
  /** Scratch space for a triangle in the axes of the view. */
  private readonly corners = new Float64Array(9);
  private readonly outline = new ArcList();
  private readonly sweep = new Sweep();
  private frame = frameAt([0, 0, 0]);
  private isCoveredBehind = false;

  constructor(private readonly subject: Subject) {}

  lookFrom(eye: Vec3): this {
    let frame: ViewFrame = frameAt(eye);
    let cover = coverBehind(this.subject, frame, this.corners);
    for (let nudges = 0; cover === undefined && nudges < MAX_NUDGES; nudges++) {
      frame = frameAt(add(eye, scale(NUDGE, 3 ** nudges)));
      cover = coverBehind(this.subject, frame, this.corners);
    }
    this.frame = frame;
    this.isCoveredBehind = Boolean(cover);
    this.outline.count = 0;
    this.unite(0, this.subject.groups.length - 1, cover ?? 0, this.outline, 0);
    return this;
  }

  /** Adds the outline of some groups of parts. With cover behind the eye they go as one, since it is not known whose that is. */
  private unite(first: number, end: number, cover: number, outline: ArcList, depth: number): void {
    const { subject } = this;
    this.lists[depth] ??= new ArcList();
    const arcs = this.lists[depth];
    arcs.count = 0;
    if (end - first <= MOST_AS_ONE || cover !== 0)
      findSilhouette(subject, this.frame, subject.groups[first], subject.groups[end], arcs, this.corners);
    else {
      const step = Math.ceil((end - first) / OUTLINES_PER_UNION);
      for (let from = first; from < end; from += step) this.unite(from, Math.min(end, from + step), 0, arcs, depth + 1);
    }
    this.sweep.trace(arcs, cover, outline);
  }

  coveredArea(): number {
    const { outline } = this;
    const { values } = outline;
    let area = this.isCoveredBehind ? 4 * Math.PI : 0;
    for (let arc = 0, at = 0; arc < outline.count; arc++, at += ARC_WORDS)
      area += values[at + CHANGE] * outline.areaAhead(arc, values[at + FROM], values[at + TO]);
    return area;
  }

  outerArea(): number {
    return areaWithHolesFilled(this.outline, this.isCoveredBehind);
  }

  /** Two unit directions for each arc of the outline. Their cross product points to the covered side. */
  outlineDirections(): number[] {
    const { outline } = this;
    const { across, down, ahead } = this.frame;
    return Array.from({ length: outline.count }, (_, arc) =>
      (outline.values[ARC_WORDS * arc + CHANGE] > 0 ? [FROM, TO] : [TO, FROM]).flatMap((end) =>
        normalize(toWorld([across, down, ahead], outline.directionAt(arc, outline.values[ARC_WORDS * arc + end]))),
      ),
    ).flat();
  }
}
