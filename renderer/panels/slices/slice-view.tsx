import { Maximize2 } from 'lucide-react';
import { type ReactElement, useEffect, useEffectEvent, useRef, useState } from 'react';
import { rounded } from '../../../compute/core/wording.ts';
import { factText } from '../../../compute/display/fact-text.ts';
import type { GreyWindow } from '../../../compute/display/slices/grey-window.ts';
import {
  directionLabel,
  normalOfSlice,
  type Orientation,
  slicePlaneOf,
} from '../../../compute/display/slices/slice-plane.ts';
import { FITTED, SliceScreen } from '../../../compute/display/slices/slice-screen.ts';
import { scale, type Vec3 } from '../../../compute/geometry/vector.ts';
import { useDocument } from '../../document/document.ts';
import { roundLength } from '../../viewport/floor-grid.ts';
import { crosshairIn, type GridLayer, isCt, straighteningOf } from '../../viewport/slices/sliced-layer.ts';
import { useViewSettings } from '../../viewport/view-settings.ts';
import { useViewStatus } from '../../viewport/view-status.ts';
import { useSize } from '../../widgets/use-size.ts';
import { SliceMarks } from './slice-marks.tsx';
import { goToSlice, useSliceInput } from './use-slice-input.ts';
import { useSlicePicture } from './use-slice-picture.ts';

const SCALE_BAR_PIXELS = 90;
/** By the axis that the view looks along. */
const STRAIGHTENED_NAMES = ['Lengthwise, turned', 'Lengthwise', 'Cross-section'];
/** Down, across and up a straightened scan. */
const LINE_ENDS = ['From', '', 'To'];
const HELP =
  'Scroll to step, Shift to move the crosshair, Ctrl-scroll to zoom, Ctrl-drag to pan, right-drag for window and level';

interface SliceViewProps {
  layer: GridLayer;
  orientation: Orientation;
  window: GreyWindow | undefined;
}

export function SliceView({ layer, orientation, window }: SliceViewProps): ReactElement {
  const { data: grid } = layer;
  const canvas = useRef<HTMLCanvasElement>(null);
  const [size, watchSize] = useSize();
  const [zoomed, setZoomed] = useState({ id: layer.id, zoom: FITTED });
  const zoom = zoomed.id === layer.id ? zoomed.zoom : FITTED;
  const setZoom = (to: typeof zoom): void => setZoomed({ id: layer.id, zoom: to });
  const isEnlarged = useViewSettings(({ enlargedSlice }) => enlargedSlice === orientation.name);
  const placed = useViewStatus((status) => status.crosshair);
  const crosshair = crosshairIn(grid, placed);
  const plane = slicePlaneOf(grid, orientation, crosshair);
  const screen = new SliceScreen(grid, plane, size, zoom);
  const valueAt = useSlicePicture(canvas, layer, screen, window);
  const { handlers, pointer, trails } = useSliceInput({ layer, orientation, screen, window, zoom, setZoom });

  // A zoomed view follows the crosshair when another view or a plot moves it out of sight.
  const follow = useEffectEvent((point: Vec3) => {
    const [x, y] = screen.pixelOf(point).map((pixel, way) => pixel - size[way] / 2);
    if (pointer || zoom === FITTED || (Math.abs(x) < size[0] / 2 && Math.abs(y) < size[1] / 2)) return;
    setZoom({ ...zoom, pan: [zoom.pan[0] + x / screen.pixelsPerUnit, zoom.pan[1] + y / screen.pixelsPerUnit] });
  });
  useEffect(() => placed && follow(placed), [placed]);

  const isStraightened = useDocument((state) => straighteningOf(layer, state) !== undefined);
  const plainName = isStraightened ? STRAIGHTENED_NAMES[orientation.across] : `Across ${'XYZ'[orientation.across]}`;
  const name = layer.space ? orientation.name : plainName;
  const hasHounsfieldUnits = useDocument((state) => isCt(layer, state));
  const tilt = Math.round(
    (Math.acos(Math.min(1, Math.abs(normalOfSlice(plane.frame)[orientation.across]))) * 180) / Math.PI,
  );
  const sides = { left: scale(plane.right, -1), right: plane.right, top: scale(plane.down, -1), bottom: plane.down };
  const point = pointer ? screen.pointAt(pointer) : crosshair;
  const digits = Math.max(0, Math.min(9, 1 - Math.floor(Math.log10(Math.min(...grid.voxelSize)))));
  const units = { figures: { point: 'position', bar: 'length' }, frame: layer } as const;
  const [value, bar] = [valueAt(point), roundLength(SCALE_BAR_PIXELS / screen.pixelsPerUnit)];
  return (
    <section className={isEnlarged ? 'slice-view enlarged' : 'slice-view'} aria-label={name}>
      <header title={HELP}>
        <strong>{name}</strong>
        {tilt > 0 && <span className="muted">tilted {tilt}°</span>}
        <input
          type="range"
          aria-label={`${name} slice`}
          min={1}
          max={grid.dims[plane.axis]}
          value={plane.index + 1}
          onChange={({ target }) => goToSlice(layer, plane.axis, () => target.valueAsNumber - 1)}
        />
        <span className="muted slice-number">
          {plane.index + 1} / {grid.dims[plane.axis]}
        </span>
        <button
          type="button"
          className="icon"
          aria-label={`Enlarge ${name}`}
          aria-pressed={isEnlarged}
          onClick={() => useViewSettings.setState({ enlargedSlice: isEnlarged ? '' : orientation.name })}
        >
          <Maximize2 size={13} />
        </button>
      </header>
      <div className="slice-picture" ref={watchSize}>
        <canvas ref={canvas} tabIndex={0} aria-busy {...handlers} />
        {screen.pixelsPerUnit > 0 && (
          <>
            <SliceMarks {...{ layer, screen, orientation, crosshair, pointer, trails }} />
            <span className="scale-bar">
              <span className="bar" style={{ width: bar * screen.pixelsPerUnit }}>
                {factText('bar', bar, units)}
              </span>
            </span>
            <output aria-label="Value">
              {!Number.isNaN(value) && (
                <strong>{hasHounsfieldUnits ? `${Math.round(value)} HU` : rounded(value, 5)}</strong>
              )}
              <span>
                {factText(
                  'point',
                  point.map((place) => Number(place.toFixed(digits))),
                  units,
                )}
              </span>
            </output>
          </>
        )}
        {Object.entries(sides).map(([side, direction]) => (
          <span key={side} className="bearing" data-side={side}>
            {isStraightened
              ? LINE_ENDS[Math.round(direction[2]) + 1]
              : directionLabel(direction, layer.space !== undefined)}
          </span>
        ))}
      </div>
    </section>
  );
}
