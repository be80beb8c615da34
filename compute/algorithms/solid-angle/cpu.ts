import { toWorld } from '../../geometry/camera.ts';
import { normalize, type Vec3, vec3 } from '../../geometry/vector.ts';
import { heapArray, startSimd } from '../../parallel/simd.ts';
import { CONE_WORDS } from './clusters.ts';
import { areaWithHolesFilled } from './outer-contour.ts';
import { ARC_WORDS, CHANGE, FROM, TO, ViewOutline } from './outline.ts';
import type { Subject } from './subject.ts';
import simd from './view.as.ts?simd';

/** `covered` counts every direction that meets the mesh. `outer` counts the holes in its outline too. */
export type Measure = 'covered' | 'outer';

/** The functions of view.as.ts. */
type ViewLoops = Record<
  | 'setEdges'
  | 'setTriangles'
  | 'setRoom'
  | 'lookFrom'
  | 'isCoveredBehind'
  | 'outlineStart'
  | 'outlineEnd'
  | 'areaAhead',
  (...values: number[]) => number
>;

/** The words of each of a subject's `rooms`. */
const [IS_TAKEN, ADDRESS, ARCS, ROOM_WORDS] = [0, 1, 2, 3];
const LEAST_ARCS = 1024;

/** The views of a subject, in float64 and working coordinates. */
export class CpuView {
  private room: Uint32Array = new Uint32Array(ROOM_WORDS);

  private constructor(
    private readonly subject: Subject,
    private readonly loops: ViewLoops,
  ) {}

  static async of(subject: Subject): Promise<CpuView> {
    const { heap, points, planes, edges, cones, sides, surface, spheres } = subject;
    const loops = await startSimd<ViewLoops>(simd, heap);
    loops.setEdges(
      ...[points, planes, edges, cones, sides].map(({ byteOffset }) => byteOffset),
      cones.length / CONE_WORDS,
    );
    loops.setTriangles(surface.indices.byteOffset, spheres.byteOffset, surface.indices.length / 3);
    return new CpuView(subject, loops);
  }

  measure(eyes: Float64Array, kind: Measure, angles: Float64Array): void {
    this.inRoom(() => {
      for (let eye = 0; eye < angles.length; eye++) {
        angles[eye] = this.lookFrom(eyes[3 * eye], eyes[3 * eye + 1], eyes[3 * eye + 2]);
        if (kind === 'outer')
          angles[eye] = Math.max(0, areaWithHolesFilled(this.outline(), this.loops.isCoveredBehind() > 0));
      }
    });
  }

  /** Two unit directions for each arc of the outline. Their cross product points to the covered side. */
  outlineDirections(eye: Vec3): number[] {
    return this.inRoom(() => {
      this.lookFrom(...eye);
      const outline = this.outline();
      const frame = new Float64Array(this.subject.heap.buffer, this.room[ADDRESS], 18);
      const [across, down, ahead] = [0, 1, 2].map((row) => vec3((axis) => frame[6 * row + 2 * axis]));
      return Array.from({ length: outline.count }, (_, arc) =>
        (outline.values[ARC_WORDS * arc + CHANGE] > 0 ? [FROM, TO] : [TO, FROM]).flatMap((end) =>
          normalize(toWorld([across, down, ahead], outline.directionAt(arc, outline.values[ARC_WORDS * arc + end]))),
        ),
      ).flat();
    });
  }

  /** A heap frees nothing, so threads borrow their scratch space from the subject. */
  private inRoom<T>(work: () => T): T {
    const { rooms } = this.subject;
    let at = 0;
    while (Atomics.compareExchange(rooms, at + IS_TAKEN, 0, 1) !== 0) at = (at + ROOM_WORDS) % rooms.length;
    this.room = rooms.subarray(at, at + ROOM_WORDS);
    try {
      if (this.room[ARCS] === 0) this.enlarge();
      // Another thread may have grown the heap for this room.
      if (this.room[ADDRESS] + this.loops.setRoom(0, this.room[ARCS]) > this.subject.heap.buffer.byteLength)
        this.subject.heap.grow(0);
      this.loops.setRoom(this.room[ADDRESS], this.room[ARCS]);
      return work();
    } finally {
      Atomics.store(rooms, at + IS_TAKEN, 0);
    }
  }

  private enlarge(): void {
    const { room, loops } = this;
    const arcs = Math.max(LEAST_ARCS, 4 * room[ARCS]);
    room[ADDRESS] = heapArray(this.subject.heap, Uint8Array, loops.setRoom(0, arcs)).byteOffset;
    room[ARCS] = arcs;
    loops.setRoom(room[ADDRESS], arcs);
  }

  private lookFrom(x: number, y: number, z: number): number {
    for (;;) {
      const area = this.loops.lookFrom(x, y, z);
      if (area !== -1) return area;
      this.enlarge();
    }
  }

  private outline(): ViewOutline {
    const { loops } = this;
    const [start, end] = [loops.outlineStart() >>> 0, loops.outlineEnd() >>> 0];
    return new ViewOutline(new DataView(this.subject.heap.buffer, start, end - start), loops.areaAhead);
  }
}
