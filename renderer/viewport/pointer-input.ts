import type { Vec3 } from '../../compute/geometry/vector.ts';
import type { OrbitCamera } from './orbit-camera.ts';

/** A press that strays less than this, in pixels, is a click. */
const CLICK_SLACK = 4;
const ZOOM_PER_PIXEL = 0.0012;
/** Wheel events closer together than this, in milliseconds, zoom on one picked point. */
const WHEEL_PAUSE = 400;
const KEY_TURN = Math.PI / 24;
const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export interface ScreenPoint {
  clientX: number;
  clientY: number;
}

/** A tool that wants the left button. The other buttons and the wheel still move the view. */
export interface PointerHandler {
  /** Returns whether it takes this drag; the view orbits if not. */
  down?(event: PointerEvent): boolean;
  drag?(event: PointerEvent): void;
  up?(event: PointerEvent): void;
  /** Moves with no button down. */
  hover?(event: PointerEvent): void;
}

export interface InputHost {
  orbit: OrbitCamera;
  /** From the centre of the pane under the pointer, rightwards and downwards, in fractions of its height. */
  offsetOf(at: ScreenPoint): [number, number];
  surfaceAt(at: ScreenPoint): Promise<Vec3 | undefined>;
  /** Called before the user moves the view. */
  onMove(): void;
}

interface Drag {
  start: PointerEvent;
  last: PointerEvent;
  handler?: PointerHandler;
  pivot?: Vec3;
  hasMoved: boolean;
}

/** Turns the pointer and the keys into moves of the view, clicks, and drags for tools. */
export class PointerInput {
  readonly handlers = new Set<PointerHandler>();
  readonly clickListeners = new Set<(event: PointerEvent) => void>();
  /** These hear a click only while no tool is listening. */
  readonly spareClickListeners = new Set<(event: PointerEvent) => void>();
  private drag: Drag | undefined;
  private lastWheel = -Infinity;

  constructor(
    private readonly canvas: HTMLElement,
    private readonly host: InputHost,
  ) {
    canvas.tabIndex = 0;
    canvas.addEventListener('pointerdown', (event) => this.press(event));
    canvas.addEventListener('pointermove', (event) => this.move(event));
    canvas.addEventListener('pointerup', (event) => this.release(event));
    canvas.addEventListener('pointercancel', (event) => this.release(event));
    canvas.addEventListener('wheel', (event) => this.wheel(event), { passive: true });
    canvas.addEventListener('keydown', (event) => this.key(event));
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  }

  private press(event: PointerEvent): void {
    if (this.drag) return;
    this.canvas.setPointerCapture(event.pointerId);
    const handler =
      event.button === 0 ? [...this.handlers].findLast((candidate) => candidate.down?.(event)) : undefined;
    this.drag = { start: event, last: event, handler, hasMoved: false };
  }

  private move(event: PointerEvent): void {
    const { drag, host } = this;
    if (!drag) {
      for (const handler of this.handlers) handler.hover?.(event);
    } else if (drag.handler) drag.handler.drag?.(event);
    else if (
      drag.hasMoved ||
      Math.hypot(event.clientX - drag.start.clientX, event.clientY - drag.start.clientY) >= CLICK_SLACK
    ) {
      host.onMove();
      if (!drag.hasMoved) void this.settleAt(drag.start).then((pivot) => Object.assign(drag, { pivot }));
      const [across, down] = [event.clientX - drag.last.clientX, event.clientY - drag.last.clientY].map(
        (pixels) => pixels / this.canvas.clientHeight,
      );
      if (drag.start.button !== 0 || event.shiftKey) host.orbit.pan(across, down);
      else host.orbit.turn(drag.pivot ?? host.orbit.viewpoint.target, -2 * Math.PI * across, 2 * Math.PI * down);
      Object.assign(drag, { last: event, hasMoved: true });
    }
  }

  private release(event: PointerEvent): void {
    const { drag } = this;
    this.drag = undefined;
    if (drag?.handler) drag.handler.up?.(event);
    else if (drag && !drag.hasMoved && event.type === 'pointerup' && event.button === 0) {
      const listeners =
        this.clickListeners.size > 0 ? [...this.clickListeners].slice(-1) : [...this.spareClickListeners];
      for (const listener of listeners) listener(event);
    }
  }

  private wheel(event: WheelEvent): void {
    this.host.onMove();
    if (event.timeStamp - this.lastWheel > WHEEL_PAUSE) void this.settleAt(event);
    this.lastWheel = event.timeStamp;
    this.host.orbit.zoom(Math.exp(ZOOM_PER_PIXEL * event.deltaY), ...this.host.offsetOf(event));
  }

  private key({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): void {
    const { orbit, onMove } = this.host;
    const arrow = ARROWS[key];
    if (ctrlKey || metaKey || orbit.pose || !(arrow || ['+', '=', '-'].includes(key))) return;
    onMove();
    if (!arrow) orbit.zoom(key === '-' ? 1.25 : 0.8);
    else if (shiftKey) orbit.pan(0.1 * arrow[0], 0.1 * arrow[1]);
    else orbit.turn(orbit.viewpoint.target, -KEY_TURN * arrow[0], KEY_TURN * arrow[1]);
  }

  private async settleAt(at: ScreenPoint): Promise<Vec3 | undefined> {
    const point = await this.host.surfaceAt(at);
    if (point) this.host.orbit.settleOn(point);
    return point;
  }
}
