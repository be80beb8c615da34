import { GridHelper } from 'three';
import { type Bounds, centreOf, sizeOf } from '../../compute/geometry/bounds.ts';
import type { UpAxis } from '../../compute/geometry/frame.ts';
import { vec3 } from '../../compute/geometry/vector.ts';

const CELLS = 30;
const LINE_COLOR = 0x7d8796;

/** The largest of 1, 2 and 5 times a power of ten that is at most `length`. */
export function roundLength(length: number): number {
  const power = Math.floor(Math.log10(length));
  return [5, 2].map((digit) => Number(`${digit}e${power}`)).find((round) => round <= length) ?? Number(`1e${power}`);
}

export function gridStepFor(bounds: Bounds): number {
  return roundLength((Math.max(...sizeOf(bounds)) || 1) / 10);
}

/** Lines at round coordinates, under the lowest point of what is shown. */
export class FloorGrid {
  readonly object = new GridHelper(CELLS, CELLS, LINE_COLOR, LINE_COLOR);

  constructor() {
    Object.assign(this.object.material, { transparent: true, opacity: 0.4, depthWrite: false });
  }

  place(bounds: Bounds | undefined, up: UpAxis): void {
    const { object } = this;
    object.visible = bounds !== undefined;
    if (!bounds) return;
    const [step, centre, upward] = [gridStepFor(bounds), centreOf(bounds), up === 'y' ? 1 : 2];
    object.position.set(
      ...vec3((axis) => (axis === upward ? bounds.min[axis] : Math.round(centre[axis] / step) * step)),
    );
    object.scale.setScalar(step);
    object.rotation.x = up === 'z' ? Math.PI / 2 : 0;
  }
}
