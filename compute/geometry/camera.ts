import type { Lens } from './lens.ts';
import type { SparseModel } from './sparse-model.ts';
import { add, cross, dot, length, normalize, scale, subtract, type Vec3, vec3 } from './vector.ts';

export const MAX_CAMERAS = 65_535;

/** The rows of a world-to-camera rotation: the camera's right, down and forward directions. */
export type Rotation = [Vec3, Vec3, Vec3];
/** w, x, y, z. */
export type Quaternion = [number, number, number, number];

export interface Camera {
  /** The photo's name. */
  name: string;
  /** An index into the set's lenses. */
  lens: number;
  centre: Vec3;
  rotation: Rotation;
}

export type Pose = Pick<Camera, 'centre' | 'rotation'>;

/** What a camera file says of where its coordinates lie. A cloud made from the same photos may lie elsewhere. */
export interface CameraFrame {
  /** The coordinates are metres from the earth's centre. */
  isEarthCentred?: boolean;
  /** They may be metres east, north and up from this longitude, latitude and height. */
  topocentricOrigin?: Vec3;
  /** They may be the project's coordinates less this. */
  offset?: Vec3;
  /** The project's coordinate system, as WKT, a PROJ string or "EPSG:n". */
  system?: string;
}

export interface CameraData {
  kind: 'cameras';
  lenses: Lens[];
  cameras: Camera[];
  frame?: CameraFrame;
  /** One for each reconstruction that the cameras came from, if it had points or ids of its own. */
  sparseModels?: SparseModel[];
}

/** Takes a direction from camera axes to world axes. */
export function toWorld([right, down, forward]: Rotation, [x, y, z]: Vec3): Vec3 {
  return add(add(scale(right, x), scale(down, y)), scale(forward, z));
}

/** A world point in a camera's axes. */
export function toCamera({ centre, rotation }: Pose, point: Vec3): Vec3 {
  const offset = subtract(point, centre);
  return vec3((axis) => dot(rotation[axis], offset));
}

/** The pose of a camera that sees the world point X at R·X + t. */
export function poseOfTranslation(rotation: Rotation, translation: Vec3): Pose {
  return { rotation, centre: scale(toWorld(rotation, translation), -1) };
}

export function transposed(rows: Rotation): Rotation {
  return [0, 1, 2].map((column) => vec3((row) => rows[row][column])) as Rotation;
}

/** Whether three rows make a right-handed rotation, as nearly as a file's rounded digits allow. */
export function isRotation([right, down, forward]: Rotation): boolean {
  const faults = [length(right) - 1, length(down) - 1, dot(right, down), length(subtract(cross(right, down), forward))];
  return faults.every((fault) => Math.abs(fault) < 2e-3);
}

export function rotationLookingAt(eye: Vec3, target: Vec3, up: Vec3): Rotation {
  const forward = normalize(subtract(target, eye));
  const right = normalize(cross(forward, up));
  return [right, cross(forward, right), forward];
}

/** The quaternion need not have unit length. */
export function rotationOfQuaternion([w, x, y, z]: Quaternion): Rotation {
  const s = 2 / (w * w + x * x + y * y + z * z);
  return [
    [1 - s * (y * y + z * z), s * (x * y - w * z), s * (x * z + w * y)],
    [s * (x * y + w * z), 1 - s * (x * x + z * z), s * (y * z - w * x)],
    [s * (x * z - w * y), s * (y * z + w * x), 1 - s * (x * x + y * y)],
  ];
}

export function quaternionOfRotation([a, b, c]: Rotation): Quaternion {
  // Each row is the quaternion times four times one of its components; the largest is the most exact.
  const rows: Quaternion[] = [
    [1 + a[0] + b[1] + c[2], c[1] - b[2], a[2] - c[0], b[0] - a[1]],
    [c[1] - b[2], 1 + a[0] - b[1] - c[2], a[1] + b[0], a[2] + c[0]],
    [a[2] - c[0], a[1] + b[0], 1 - a[0] + b[1] - c[2], b[2] + c[1]],
    [b[0] - a[1], a[2] + c[0], b[2] + c[1], 1 - a[0] - b[1] + c[2]],
  ];
  const diagonal = rows.map((row, index) => row[index]);
  const best = rows[diagonal.indexOf(Math.max(...diagonal))];
  return best.map((component) => component / Math.hypot(...best)) as Quaternion;
}
