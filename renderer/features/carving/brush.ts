import { Vector3 } from 'three';
import { length, subtract, type Vec3 } from '../../../compute/geometry/vector.ts';
import { LIFT } from '../../../compute/tools/carve/declaration.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import type { PointerHandler, ScreenPoint } from '../../viewport/pointer-input.ts';
import { Marks, tidied } from './marks.ts';

/** The least step between a stroke's places, as a share of the radius. */
const SPACING = 0.3;
/** The surface is sampled at least this often along a drag, in pixels. */
const PIXELS_PER_PICK = 12;
/** A stroke lifts where the surface drops away by more than this many radii, and by far more than the drag explains. */
const CLIFF = 4;

export interface BrushHost {
  /** The layer to carve, and the ball's radius; undefined while there is none. */
  settings(): { layerId: string; radius: number } | undefined;
  /** Takes the `strokes` parameter of one drag. */
  commit(layerId: string, strokes: number[]): Promise<void>;
}

interface Stroke {
  layerId: string;
  radius: number;
  numbers: number[];
  marks: Marks;
  pointer: ScreenPoint;
  last?: Vec3;
  /** Each pick waits for the one before. */
  picking: Promise<void>;
}

/** A drag that starts on the solid draws a stroke over its surface. Any other drag still turns the view. */
export class Brush implements PointerHandler {
  private readonly cursor = new Marks();
  private stroke: Stroke | undefined;
  private hovered: ScreenPoint | undefined;
  private isOnSolid = false;
  private isPicking = false;

  constructor(private readonly host: BrushHost) {}

  hover(at: ScreenPoint | undefined): void {
    this.hovered = at;
    if (!this.isPicking) void this.followPointer();
  }

  down(event: PointerEvent): boolean {
    const settings = this.host.settings();
    if (!settings || !this.isOnSolid || event.shiftKey) return false;
    this.cursor.clear();
    this.stroke = { ...settings, numbers: [], marks: new Marks(), pointer: event, picking: Promise.resolve() };
    this.extend(this.stroke, event);
    return true;
  }

  drag(event: PointerEvent): void {
    const { stroke } = this;
    if (!stroke) return;
    const { clientX, clientY } = stroke.pointer;
    const [across, down] = [event.clientX - clientX, event.clientY - clientY];
    const pixels = Math.hypot(across, down);
    if (pixels < PIXELS_PER_PICK / 4 && event.type === 'pointermove') return;
    const steps = Math.ceil(pixels / PIXELS_PER_PICK);
    for (let step = 1; step <= steps; step++) {
      this.extend(stroke, { clientX: clientX + (across * step) / steps, clientY: clientY + (down * step) / steps });
    }
  }

  up(event: PointerEvent): void {
    const { stroke } = this;
    if (!stroke) return;
    const isCancelled = event.type === 'pointercancel';
    if (!isCancelled) this.drag(event);
    this.stroke = undefined;
    void stroke.picking
      .then(() =>
        stroke.numbers.length > 0 && !isCancelled ? this.host.commit(stroke.layerId, stroke.numbers) : undefined,
      )
      .finally(() => stroke.marks.clear());
  }

  private extend(stroke: Stroke, at: ScreenPoint): void {
    stroke.pointer = at;
    stroke.picking = stroke.picking.then(async () => {
      const { radius, last, numbers, marks, layerId } = stroke;
      const hit = await viewer.pick(at, ({ id }) => id === layerId);
      if (!hit) stroke.last = undefined;
      if (!hit || (last && length(subtract(hit.point, last)) < SPACING * radius)) return;
      const point = tidied(hit.point, radius);
      if (last && !isCliff(last, point, at, radius)) marks.addTube(last, point, radius);
      else if (numbers.length > 0) numbers.push(...LIFT);
      marks.addBall(point, radius);
      numbers.push(...point, radius);
      stroke.last = point;
    });
  }

  private async followPointer(): Promise<void> {
    this.isPicking = true;
    const [at, settings] = [this.hovered, this.host.settings()];
    const hit = at && settings && (await viewer.pick(at, ({ id }) => id === settings.layerId));
    this.isPicking = false;
    this.isOnSolid = hit !== undefined;
    viewer.canvas.style.cursor = hit ? 'crosshair' : '';
    this.cursor.clear();
    if (hit && settings && !this.stroke) this.cursor.addBall(hit.point, settings.radius);
    if (at !== this.hovered) await this.followPointer();
  }
}

function isCliff(from: Vec3, to: Vec3, at: ScreenPoint, radius: number): boolean {
  const step = new Vector3(...subtract(to, from));
  const drop = Math.abs(step.dot(viewer.rayAt(at).direction));
  return drop > CLIFF * radius && drop > 0.95 * step.length();
}
