import { MathUtils, PerspectiveCamera, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { FIRST_VIEW_DIRECTIONS, UP_VECTORS } from '../../compute/display/framing.ts';
import type { Viewpoint } from '../../compute/formats/project/project.ts';
import { type Bounds, centreOf, diagonalOf } from '../../compute/geometry/bounds.ts';
import { rotationLookingAt } from '../../compute/geometry/camera.ts';
import type { UpAxis } from '../../compute/geometry/layer.ts';
import { add, dot, length, normalize, scale, subtract, type Vec3, vec3 } from '../../compute/geometry/vector.ts';

const FIELD_OF_VIEW = 35;
const FIT_MARGIN = 1.08;

export class OrbitCamera {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  private controls: OrbitControls | undefined;
  private up: UpAxis = 'z';

  constructor(
    private readonly element: HTMLElement,
    private readonly onChange: () => void,
  ) {}

  get viewpoint(): Viewpoint {
    return {
      eye: this.camera.position.toArray(),
      target: (this.controls?.target ?? new Vector3()).toArray(),
      up: this.up,
    };
  }

  /** The controls read the up axis only when they are made, so they are made anew. */
  setViewpoint({ eye, target, up }: Viewpoint): void {
    this.up = up;
    this.controls?.dispose();
    this.camera.up.set(...UP_VECTORS[up]);
    this.camera.position.set(...eye);
    this.controls = new OrbitControls(this.camera, this.element);
    this.controls.target.set(...target);
    this.camera.position.set(...eye);
    this.controls.zoomToCursor = true;
    this.controls.addEventListener('change', this.onChange);
    this.controls.update();
    this.onChange();
  }

  /** Moves in until a corner of `bounds` is near the edge of the view. */
  fit(bounds: Bounds, up: UpAxis, keepsDirection: boolean): void {
    const { eye, target } = this.viewpoint;
    const direction = keepsDirection && up === this.up ? normalize(subtract(eye, target)) : FIRST_VIEW_DIRECTIONS[up];
    const [right, down] = rotationLookingAt(direction, [0, 0, 0], UP_VECTORS[up]);
    const slope = Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2)) / FIT_MARGIN;
    const centre = centreOf(bounds);
    const distances = Array.from({ length: 8 }, (_, corner) => {
      const offset = vec3((axis) => ((corner >> axis) & 1 ? bounds.max : bounds.min)[axis] - centre[axis]);
      return (
        dot(offset, direction) +
        Math.max(Math.abs(dot(offset, right)) / this.camera.aspect, Math.abs(dot(offset, down))) / slope
      );
    });
    this.setViewpoint({ eye: add(centre, scale(direction, Math.max(...distances) || 1)), target: centre, up });
  }

  /** Sets the near and far planes round what is shown. */
  clipTo(bounds: Bounds): void {
    const { eye, target } = this.viewpoint;
    const distanceTo = (point: Vec3): number => length(subtract(point, eye));
    const [distance, radius] = [distanceTo(centreOf(bounds)), diagonalOf(bounds) / 2];
    this.camera.far = 2 * (distance + radius);
    this.camera.near = Math.max((distance - radius) / 2, distanceTo(target) / 500);
    this.camera.updateProjectionMatrix();
  }
}
