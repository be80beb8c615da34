import { type RefObject, useEffect, useState } from 'react';
import type { Rgb } from '../../../compute/display/colors.ts';
import type { GreyWindow } from '../../../compute/display/slices/grey-window.ts';
import type { SliceScreen } from '../../../compute/display/slices/slice-screen.ts';
import { type GridFrame, worldToGrid } from '../../../compute/geometry/grid-frame.ts';
import type { Vec3 } from '../../../compute/geometry/vector.ts';
import { useDocument } from '../../document/document.ts';
import { LatestRequest, withPainter } from '../../viewport/slices/slice-painter.ts';
import type { SliceScene } from '../../viewport/slices/slice-worker.ts';
import { type GridLayer, greyValuesOf, isGrid, overlaysOf, sliceIn } from '../../viewport/slices/sliced-layer.ts';
import { useViewSettings } from '../../viewport/view-settings.ts';
import { useViewStatus } from '../../viewport/view-status.ts';

const PREVIEW_COLOR: Rgb = [40, 170, 255];

/** Keeps a view's canvas up to date. Returns the function that gives the value of the voxel that is drawn at a point. */
export function useSlicePicture(
  canvas: RefObject<HTMLCanvasElement | null>,
  layer: GridLayer,
  screen: SliceScreen,
  window: GreyWindow | undefined,
): (point: Vec3) => number {
  const [drawn, setDrawn] = useState<{ slice: GridFrame; values: Float32Array }>();
  const [painting] = useState(() => {
    const draw = async (scene: SliceScene): Promise<void> => {
      const { picture, values } = await withPainter((painter) => painter.draw(scene));
      if (!canvas.current) return;
      const { width, height } = picture;
      if (canvas.current.width !== width || canvas.current.height !== height)
        Object.assign(canvas.current, { width, height });
      canvas.current.getContext('bitmaprenderer')?.transferFromImageBitmap(picture);
      setDrawn(scene.scan && values && { slice: scene.scan.slice, values });
    };
    return { asked: '', requests: new LatestRequest(draw, () => canvas.current?.setAttribute('aria-busy', 'false')) };
  });
  const state = useDocument();
  const preview = useViewStatus(({ rangePreview }) => rangePreview);
  const maskOpacity = useViewSettings((settings) => settings.maskOpacity);
  useEffect(() => {
    const [slice, attribute] = [screen.plane.frame, greyValuesOf(layer)];
    if (Math.min(...screen.size) < 1 || (attribute && !window)) return;
    const overlays = overlaysOf(layer, slice, state);
    if (preview && isGrid(preview.layer)) {
      const { attribute, range } = preview;
      overlays.unshift({
        data: preview.layer.data,
        slice: sliceIn(preview.layer, layer, slice),
        color: PREVIEW_COLOR,
        attribute,
        range,
      });
    }
    const scene: SliceScene = {
      size: [Math.round(screen.size[0] * devicePixelRatio), Math.round(screen.size[1] * devicePixelRatio)],
      matrix: screen.matrix.map((entry) => entry * devicePixelRatio),
      lineWidth: 1.5 * devicePixelRatio,
      scan: attribute && window && { grid: layer.data, attribute, slice, window },
      overlays,
      maskOpacity,
    };
    const key = JSON.stringify(scene);
    if (key === painting.asked) return;
    painting.asked = key;
    canvas.current?.setAttribute('aria-busy', 'true');
    painting.requests.ask(scene);
  });
  return (point) => {
    if (!drawn) return Number.NaN;
    const [[u, v], [width, height]] = [worldToGrid(drawn.slice, point).map(Math.floor), drawn.slice.dims];
    return u >= 0 && v >= 0 && u < width && v < height ? drawn.values[u + width * v] : Number.NaN;
  };
}
