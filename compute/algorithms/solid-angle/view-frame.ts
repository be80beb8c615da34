import { cross, length, normalize, scale, type Vec3 } from '../../geometry/vector.ts';

/** Right-handed axes at an eye. `ahead` points at the working origin, and is the pole of longitudes. */
export interface ViewFrame {
  eye: Vec3;
  across: Vec3;
  down: Vec3;
  ahead: Vec3;
  distance: number;
}

export function frameAt(eye: Vec3): ViewFrame {
  const distance = length(eye);
  const ahead: Vec3 = distance > 0 ? scale(eye, -1 / distance) : [0, 0, 1];
  const across = normalize(cross(ahead, Math.abs(ahead[0]) < 0.7 ? [1, 0, 0] : [0, 1, 0]));
  return { eye, across, down: cross(ahead, across), ahead, distance };
}
