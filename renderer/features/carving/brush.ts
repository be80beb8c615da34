import { Vector3 } from 'three';
import { length, subtract, type Vec3 } from '../../../compute/geometry/vector.ts';
import { LIFT } from '../../../compute/tools/shared/strokes.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { tidied } from '../../viewport/pick-point.ts';
import type { PointerHandler, ScreenPoint } from '../../viewport/pointer-input.ts';
import type { VoxelObject } from '../../viewport/voxel-object.ts';
import { CutPreview } from './cut-preview.ts';

/** The least step between a stroke's places, as a fraction of the radius. */
const SPACING = 0.4;
/** The surface is sampled this often along a drag. */
const PIXELS_PER_SAMPLE = 3;
/** A stroke lifts where the surface drops away from the eye by more than this many radii. */
const CLIFF = 4;

interface Setting {
  layerId: string;
  radius: number;
}

export interface BrushHost {
  /** The voxel layer to carve, and the ball's radius; undefined while there is none. */
  setting(): Setting | undefined;
  /** Takes the `strokes` parameter of one drag. */
  commit(layerId: string, strokes: number[]): Promise<void>;
}

interface Stroke extends Setting {
  numbers: number[];
  preview: CutPreview;
  pointer: ScreenPoint;
  /** Undefined while the ball is lifted. */
  last?: Vec3;
}

function surfaceAt(at: ScreenPoint, { layerId }: Setting): Vec3 | undefined {
  const drawn = viewer.objects.objectOf(layerId) as VoxelObject | undefined;
  const ray = viewer.rayAt(at);
  // An orthographic view also shows what lies behind its eye.
  ray.recast(Math.min(0, viewer.orbit.camera.near));
  return drawn?.hitBy(ray, viewer.painter.sectionPlanes);
}

/** A drag that starts on the solid draws a stroke over its surface. Any other drag still turns the view. */
export class Brush implements PointerHandler {
  private readonly cursor = new CutPreview();
  private stroke: Stroke | undefined;

  constructor(private readonly host: BrushHost) {}

  hover(at: ScreenPoint | undefined): void {
    const setting = this.host.setting();
    const point = at && setting && surfaceAt(at, setting);
    viewer.canvas.style.cursor = point ? 'crosshair' : '';
    this.cursor.clear();
    if (point) this.cursor.addBall(point, setting.radius);
  }

  down(event: PointerEvent): boolean {
    const setting = this.host.setting();
    this.cursor.clear();
    if (!setting || event.shiftKey || !surfaceAt(event, setting)) return false;
    this.stroke = { ...setting, numbers: [], preview: new CutPreview(), pointer: event };
    extend(this.stroke, event);
    return true;
  }

  drag(event: PointerEvent): void {
    const { stroke } = this;
    if (!stroke) return;
    const { clientX, clientY } = stroke.pointer;
    const [across, down] = [event.clientX - clientX, event.clientY - clientY];
    const steps = Math.ceil(Math.hypot(across, down) / PIXELS_PER_SAMPLE);
    for (let step = 1; step <= steps; step++) {
      extend(stroke, { clientX: clientX + (across * step) / steps, clientY: clientY + (down * step) / steps });
    }
  }

  up(event: PointerEvent): void {
    const { stroke } = this;
    this.stroke = undefined;
    if (event.type === 'pointercancel') stroke?.preview.clear();
    else if (stroke) {
      // An earlier stroke may have made a new layer while this one was drawn.
      const { layerId } = this.host.setting() ?? stroke;
      void this.host.commit(layerId, stroke.numbers).finally(() => stroke.preview.clear());
    }
  }
}

function extend(stroke: Stroke, at: ScreenPoint): void {
  const { radius, last, numbers, preview } = stroke;
  stroke.pointer = at;
  const hit = surfaceAt(at, stroke);
  if (!hit) stroke.last = undefined;
  if (!hit || (last && length(subtract(hit, last)) < SPACING * radius)) return;
  const point = tidied(hit, radius);
  const drop = last ? Math.abs(new Vector3(...subtract(point, last)).dot(viewer.rayAt(at).direction)) : 0;
  if (last && drop < CLIFF * radius) preview.addTube(last, point, radius);
  else if (numbers.length > 0) numbers.push(...LIFT);
  preview.addBall(point, radius);
  numbers.push(...point, radius);
  stroke.last = point;
}
