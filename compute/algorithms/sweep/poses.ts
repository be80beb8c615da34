import { type Quaternion, rotationOfQuaternion } from '../../geometry/camera.ts';
import { spokesOf } from '../../geometry/spokes.ts';
import { add, cross, dot, length, normalize, scale, subtract, type Vec3, vec3 } from '../../geometry/vector.ts';

export const NO_TURN: Quaternion = [1, 0, 0, 0];
export const POSE_NUMBERS = 7;

/** The tool is turned about its origin, and then its origin is put at `place`. */
export interface ToolPose {
  place: Vec3;
  /** Of unit length. */
  turn: Quaternion;
}

export function posed({ place, turn }: ToolPose, point: Vec3): Vec3 {
  const rows = rotationOfQuaternion(turn);
  return add(
    place,
    vec3((axis) => dot(rows[axis], point)),
  );
}

/** `b` first, and then `a`. */
export function composed([w, x, y, z]: Quaternion, b: Quaternion): Quaternion {
  return [
    w * b[0] - x * b[1] - y * b[2] - z * b[3],
    w * b[1] + x * b[0] + y * b[3] - z * b[2],
    w * b[2] - x * b[3] + y * b[0] + z * b[1],
    w * b[3] + x * b[2] - y * b[1] + z * b[0],
  ];
}

export function turnAbout(axis: Vec3, angle: number): Quaternion {
  return [Math.cos(angle / 2), ...scale(axis, Math.sin(angle / 2))];
}

/** The least turn that takes one unit vector to another. */
export function turnOnto(from: Vec3, to: Vec3): Quaternion {
  const axis = cross(from, to);
  return turnAbout(length(axis) > 1e-12 ? normalize(axis) : spokesOf(from)(0), Math.atan2(length(axis), dot(from, to)));
}

/** The shorter turn that takes one pose's attitude to another's. */
export function turnBetween(from: ToolPose, to: ToolPose): { axis: Vec3; angle: number } {
  const [w, x, y, z] = from.turn;
  const [cosine, ...vector] = composed(to.turn, [w, -x, -y, -z]);
  const sine = Math.hypot(...vector);
  if (sine < 1e-12) return { axis: [0, 0, 1], angle: 0 };
  return { axis: scale(vector, (cosine < 0 ? -1 : 1) / sine), angle: 2 * Math.atan2(sine, Math.abs(cosine)) };
}

/** Place and attitude both change at an even rate. */
export function poseBetween(from: ToolPose, to: ToolPose, fraction: number): ToolPose {
  const { axis, angle } = turnBetween(from, to);
  return {
    place: add(from.place, scale(subtract(to.place, from.place), fraction)),
    turn: composed(turnAbout(axis, fraction * angle), from.turn),
  };
}
