import { type Pose, type Rotation, transposed } from '../../geometry/camera.ts';
import { add, dot, normalize, scale, type Vec3, vec3, vectorAt } from '../../geometry/vector.ts';
import { childOf, type Element, numbersOf } from '../xml/xml.ts';

/** Takes x to `matrix · x + shift`. The matrix is given by rows, and may scale. */
export interface AffineMap {
  matrix: Rotation;
  shift: Vec3;
}

const IDENTITY = [1, 0, 0, 0, 1, 0, 0, 0, 1];

function placement(rows: number[] = IDENTITY, shift: number[] = [0, 0, 0], factor = 1): AffineMap {
  return { matrix: [0, 1, 2].map((row) => scale(vectorAt(rows, row), factor)) as Rotation, shift: vectorAt(shift, 0) };
}

export function scaling(factor: number): AffineMap {
  return placement(IDENTITY, undefined, factor);
}

/** `inner`, then `outer`. */
export function compose(outer: AffineMap, inner: AffineMap): AffineMap {
  const columns = transposed(inner.matrix);
  return {
    matrix: outer.matrix.map((row) => vec3((axis) => dot(row, columns[axis]))) as Rotation,
    shift: add(
      vec3((axis) => dot(outer.matrix[axis], inner.shift)),
      outer.shift,
    ),
  };
}

/** From a chunk's or a component's own coordinates to the world's. */
export function worldPlacementOf(owner: Element | undefined): AffineMap | undefined {
  const transform = childOf(owner, 'transform');
  if (!transform) return undefined;
  const [rows, shift] = [numbersOf(transform, 'rotation', 9), numbersOf(transform, 'translation', 3)];
  return placement(rows, shift, numbersOf(transform, 'scale', 1)?.[0]);
}

/** From a camera's axes to its chunk's. Undefined for a camera that has no pose of its own. */
export function cameraPlacementOf(camera: Element | undefined): AffineMap | undefined {
  const numbers = numbersOf(camera, 'transform', 16);
  if (!numbers) return undefined;
  return placement(
    [0, 4, 8].flatMap((at) => numbers.slice(at, at + 3)),
    [3, 7, 11].map((at) => numbers[at]),
  );
}

/** From the axes of a rig's slave sensor to its master's. */
export function slavePlacementOf(sensor: Element): AffineMap {
  return placement(numbersOf(sensor, 'rotation', 9), numbersOf(sensor, 'location', 3));
}

/** The pose of a camera whose axes go to the world by this placement. Its scale has no part in the rotation. */
export function poseOf({ matrix, shift }: AffineMap): Pose {
  return { centre: shift, rotation: transposed(matrix).map(normalize) as Rotation };
}
