import { type DOMAttributes, type MouseEvent, type PointerEvent, useRef, useState } from 'react';
import { rounded } from '../../../compute/core/wording.ts';
import type { GreyWindow } from '../../../compute/display/slices/grey-window.ts';
import type { Orientation } from '../../../compute/display/slices/slice-plane.ts';
import { FITTED, type Pixel, type SliceScreen, type SliceZoom } from '../../../compute/display/slices/slice-screen.ts';
import { gridToWorld, worldToGrid } from '../../../compute/geometry/grid-frame.ts';
import { type Vec3, vec3 } from '../../../compute/geometry/vector.ts';
import { changeStyle } from '../../document/document.ts';
import { reportSlicePick, toView } from '../../viewport/pick-point.ts';
import { crosshairIn, type GridLayer } from '../../viewport/slices/sliced-layer.ts';
import { useViewStatus } from '../../viewport/view-status.ts';

/** A press that strays less than this, in pixels, is a click. It is also the least step along a stroke. */
const CLICK_SLACK = 3;
const MAX_ZOOM = 64;
const ZOOM_PER_PIXEL = 0.002;
/** A drag of this many pixels moves the level by the window's width, or widens the window e times. */
const WINDOW_PIXELS = 250;
/** A touchpad sends many small turns. This many pixels of them make one step, as one notch of a wheel does. */
const WHEEL_PIXELS = 40;
const KEY_STEPS: Record<string, number | undefined> = { ArrowUp: 1, ArrowDown: -1, PageUp: 10, PageDown: -10 };

export interface SliceInputHost {
  layer: GridLayer;
  orientation: Orientation;
  screen: SliceScreen;
  window: GreyWindow | undefined;
  zoom: SliceZoom;
  setZoom(zoom: SliceZoom): void;
}

interface Drag {
  start: Pixel;
  move(to: Pixel): void;
  end?(isClick: boolean): void;
}

/** Moves the crosshair to a place in a grid's coordinates, or as near to it as the grid reaches. */
function placeCrosshair({ data }: GridLayer, place: Vec3): void {
  const within = vec3((axis) => Math.max(0.01, Math.min(data.dims[axis] - 0.01, place[axis])));
  useViewStatus.setState({ crosshair: gridToWorld(data, within) });
}

/** Moves the crosshair along one of the grid's axes, to the slice that `choose` picks given the present one. */
export function goToSlice(layer: GridLayer, axis: number, choose: (index: number) => number): void {
  const place = worldToGrid(layer.data, crosshairIn(layer.data, useViewStatus.getState().crosshair));
  place[axis] = Math.max(0, Math.min(layer.data.dims[axis] - 1, choose(Math.floor(place[axis])))) + 0.5;
  placeCrosshair(layer, place);
}

function pixelOf({ clientX, clientY, currentTarget }: MouseEvent): Pixel {
  const { left, top } = currentTarget.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

/** The handlers of a slice view's canvas, where the pointer is, and the trails of a tool's drags that are not yet applied. */
export function useSliceInput({ layer, orientation, screen, window, zoom, setZoom }: SliceInputHost): {
  handlers: DOMAttributes<HTMLCanvasElement>;
  pointer: Pixel | undefined;
  trails: Vec3[][];
} {
  const drag = useRef<Drag>(undefined);
  const turned = useRef(0);
  const [pointer, setPointer] = useState<Pixel>();
  const [trails, setTrails] = useState<Vec3[][]>([]);
  const { plane, pixelsPerUnit, size } = screen;
  const step = (by: number): void => goToSlice(layer, plane.axis, (index) => index + by);
  const aim = (at: Pixel): void => placeCrosshair(layer, worldToGrid(layer.data, screen.pointAt(at)));

  const dragOf = (event: PointerEvent, start: Pixel): Omit<Drag, 'start'> => {
    const { sliceDrag } = useViewStatus.getState();
    if (event.button === 1 || (event.button === 0 && (event.ctrlKey || event.metaKey))) {
      const panned = (to: Pixel, way: number): number => zoom.pan[way] - (to[way] - start[way]) / pixelsPerUnit;
      return { move: (to) => setZoom({ ...zoom, pan: [panned(to, 0), panned(to, 1)] }) };
    }
    if (event.button !== 0) {
      const move = (to: Pixel): void => {
        if (!window) return;
        const [right, down] = [0, 1].map((way) => (to[way] - start[way]) / WINDOW_PIXELS);
        changeStyle(layer, {
          window: [window[0] + down * window[1], window[1] * Math.exp(right)].map((value) => Number(rounded(value, 4))),
        });
      };
      return { move };
    }
    if (sliceDrag && !event.shiftKey) {
      const trail = [screen.pointAt(start)];
      let last = start;
      setTrails((others) => [...others, trail]);
      return {
        move(to) {
          if (Math.hypot(to[0] - last[0], to[1] - last[1]) < CLICK_SLACK) return;
          trail.push(screen.pointAt(to));
          last = to;
        },
        async end() {
          if (sliceDrag.radius || trail.length > 1) await sliceDrag.onDragged(trail, orientation, layer);
          else aim(start);
          setTrails((all) => all.filter((other) => other !== trail));
        },
      };
    }
    aim(start);
    const isPick = !event.shiftKey;
    return { move: aim, end: (isClick) => isClick && isPick && reportSlicePick(toView(layer, screen.pointAt(start))) };
  };

  const handlers: DOMAttributes<HTMLCanvasElement> = {
    onPointerDown(event) {
      if (drag.current) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      drag.current = { start: pixelOf(event), ...dragOf(event, pixelOf(event)) };
    },
    onPointerMove(event) {
      if (drag.current) drag.current.move(pixelOf(event));
      else if (event.shiftKey) aim(pixelOf(event));
      setPointer(pixelOf(event));
    },
    onLostPointerCapture() {
      const ended = drag.current;
      drag.current = undefined;
      const [x, y] = pointer ?? ended?.start ?? [0, 0];
      ended?.end?.(Math.hypot(x - ended.start[0], y - ended.start[1]) < CLICK_SLACK);
    },
    onPointerLeave: () => setPointer(undefined),
    onContextMenu: (event) => event.preventDefault(),
    onWheel(event) {
      if (event.ctrlKey || event.metaKey) {
        const factor = Math.max(1, Math.min(MAX_ZOOM, zoom.factor * Math.exp(-ZOOM_PER_PIXEL * event.deltaY)));
        const panned = (way: number): number =>
          zoom.pan[way] + ((pixelOf(event)[way] - size[way] / 2) / pixelsPerUnit) * (1 - zoom.factor / factor);
        setZoom(factor === 1 ? FITTED : { factor, pan: [panned(0), panned(1)] });
        return;
      }
      turned.current += event.deltaY;
      if (Math.abs(turned.current) < WHEEL_PIXELS || drag.current) return;
      step(-Math.sign(turned.current));
      turned.current = 0;
    },
    onKeyDown({ key }) {
      const by = KEY_STEPS[key];
      if (by) step(by);
    },
  };
  return { handlers, pointer, trails };
}
