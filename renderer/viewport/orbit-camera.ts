import { MathUtils, OrthographicCamera, PerspectiveCamera, Quaternion, Vector3 } from 'three';
import { FIRST_VIEW_DIRECTIONS, UP_VECTORS } from '../../compute/display/framing.ts';
import type { Viewpoint } from '../../compute/formats/project/project.ts';
import { type Bounds, boxCorners, centreOf, diagonalOf } from '../../compute/geometry/bounds.ts';
import { rotationLookingAt } from '../../compute/geometry/camera.ts';
import type { UpAxis } from '../../compute/geometry/frame.ts';
import { add, dot, length, normalize, scale, subtract, type Vec3 } from '../../compute/geometry/vector.ts';

const MAX_ORTHOGRAPHIC_SPANS = 2000;
const FIELD_OF_VIEW = 35;
const SLOPE = Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2));
const FIT_MARGIN = 1.08;
/** Just short of straight down, where "up" would no longer fix the picture's turn. */
const MAX_ELEVATION = Math.PI / 2 - 1e-5;

/** A free view, as of a photo or from inside a vessel. */
export interface ViewPose {
  eye: Vec3;
  forward: Vec3;
  up: Vec3;
  /** From the top of the view to its bottom, in degrees. */
  fieldOfView: number;
}

/** Where the view looks from, and the moves that the pointer makes. It keeps the up axis upright. */
export class OrbitCamera {
  viewpoint: Viewpoint = { eye: FIRST_VIEW_DIRECTIONS.z, target: [0, 0, 0], up: 'z' };
  /** Stands in for the viewpoint while it is set. */
  pose: ViewPose | undefined;
  isOrthographic = false;
  private readonly perspective = new PerspectiveCamera();
  private readonly orthographic = new OrthographicCamera();

  get camera(): PerspectiveCamera | OrthographicCamera {
    return this.isOrthographic && !this.pose ? this.orthographic : this.perspective;
  }

  /** How much of the world the view's height spans at the target. */
  get spanAtTarget(): number {
    return 2 * SLOPE * length(subtract(this.viewpoint.eye, this.viewpoint.target));
  }

  /** The view's right, down and forward directions. */
  get axes(): [Vec3, Vec3, Vec3] {
    const { eye, target, up } = this.viewpoint;
    if (this.pose) return rotationLookingAt([0, 0, 0], this.pose.forward, this.pose.up);
    return rotationLookingAt(eye, target, UP_VECTORS[up]);
  }

  /** Moves in until a corner of `bounds` is near the edge of the view. */
  fit(bounds: Bounds, up: UpAxis, aspect: number, keepsDirection: boolean): void {
    const direction = keepsDirection ? scale(this.axes[2], -1) : FIRST_VIEW_DIRECTIONS[up];
    const [right, down] = rotationLookingAt(direction, [0, 0, 0], UP_VECTORS[up]);
    const centre = centreOf(bounds);
    const distances = boxCorners(bounds.min, bounds.max).map((corner) => {
      const offset = subtract(corner, centre);
      const reach = Math.max(Math.abs(dot(offset, right)) / aspect, Math.abs(dot(offset, down)));
      return (this.isOrthographic ? 0 : dot(offset, direction)) + (reach * FIT_MARGIN) / SLOPE;
    });
    this.viewpoint = { eye: add(centre, scale(direction, Math.max(...distances) || 1)), target: centre, up };
  }

  /** `direction` leads from the target to the eye. */
  lookFrom(direction: Vec3): void {
    const { eye, target, up } = this.viewpoint;
    const rise = dot(normalize(direction), UP_VECTORS[up]);
    const front: Vec3 = up === 'z' ? [0, -1, 0] : [0, 0, 1];
    const tilted =
      Math.abs(rise) > 0.999999 ? add(normalize(direction), scale(front, Math.cos(MAX_ELEVATION))) : direction;
    this.viewpoint = { eye: add(target, scale(normalize(tilted), length(subtract(eye, target)))), target, up };
  }

  /** Angles are in radians. The pivot stays where it is on the screen. */
  turn(pivot: Vec3, yaw: number, pitch: number): void {
    const [right, , forward] = this.axes;
    const up = UP_VECTORS[this.viewpoint.up];
    const elevation = Math.asin(MathUtils.clamp(-dot(forward, up), -1, 1));
    const rise = MathUtils.clamp(elevation + pitch, -MAX_ELEVATION, MAX_ELEVATION) - elevation;
    const about = (axis: Vec3, angle: number): Quaternion =>
      new Quaternion().setFromAxisAngle(new Vector3(...axis), angle);
    const rotation = about(up, yaw).multiply(about(right, -rise));
    this.move((point) => add(pivot, new Vector3(...subtract(point, pivot)).applyQuaternion(rotation).toArray()));
  }

  /** By shares of the view's height. */
  pan(rightwards: number, downwards: number): void {
    const shift = this.acrossView(rightwards, downwards);
    this.move((point) => subtract(point, shift));
  }

  /** The place that stays put is given from the view's centre, in fractions of its height. */
  zoom(factor: number, rightwards = 0, downwards = 0): void {
    const anchor = add(this.viewpoint.target, this.acrossView(rightwards, downwards));
    // Any nearer, and float64 could no longer tell the eye from the target.
    if (factor < 1 && this.spanAtTarget < 1e-10 * length(anchor)) return;
    this.move((point) => add(anchor, scale(subtract(point, anchor), factor)));
  }

  /** Slides the target to the depth of `point`, so that panning and zooming keep pace with it. The picture stays. */
  settleOn(point: Vec3): void {
    const { eye, target, up } = this.viewpoint;
    const forward = this.axes[2];
    const shift = scale(forward, dot(subtract(point, target), forward));
    if (this.isOrthographic) this.move((end) => add(end, shift));
    else if (dot(subtract(point, eye), forward) > 0) this.viewpoint = { eye, target: add(target, shift), up };
  }

  /** Readies the camera for a frame, with its near and far planes round what is shown. */
  aim(aspect: number, shown: Bounds | undefined): void {
    const { camera, pose, spanAtTarget } = this;
    const eye = pose?.eye ?? this.viewpoint.eye;
    const [, down, forward] = this.axes;
    camera.position.set(0, 0, 0);
    camera.up.set(...scale(down, -1));
    camera.lookAt(...forward);
    camera.position.set(...eye);
    const distance = length(subtract(shown ? centreOf(shown) : this.viewpoint.target, eye));
    const radius = (shown && diagonalOf(shown) / 2) || spanAtTarget;
    camera.far = 2 * (distance + radius);
    if (camera instanceof PerspectiveCamera) {
      const near = Math.max((distance - radius) / 2, pose ? radius / 2000 : spanAtTarget / 300);
      Object.assign(camera, { aspect, fov: pose?.fieldOfView ?? FIELD_OF_VIEW, near: Math.min(near, camera.far / 4) });
    } else {
      const top = spanAtTarget / 2;
      // Depth is linear here, so a layer far from the rest would take all its precision.
      const far = Math.min(camera.far, MAX_ORTHOGRAPHIC_SPANS * spanAtTarget);
      Object.assign(camera, { top, bottom: -top, right: top * aspect, left: -top * aspect, near: -far, far });
    }
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  private acrossView(rightwards: number, downwards: number): Vec3 {
    const [right, down] = this.axes;
    return scale(add(scale(right, rightwards), scale(down, downwards)), this.spanAtTarget);
  }

  private move(moved: (point: Vec3) => Vec3): void {
    const { eye, target, up } = this.viewpoint;
    this.viewpoint = { eye: moved(eye), target: moved(target), up };
  }
}
