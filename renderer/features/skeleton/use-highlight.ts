import { useEffect } from 'react';
import type { Rgb } from '../../../compute/display/colors.ts';
import { subtract, type Vec3 } from '../../../compute/geometry/vector.ts';
import { disposeShape, dots, wideLines } from '../../viewport/curves/screen-shapes.ts';
import { viewer } from '../../viewport/editor-viewer.ts';

const MARK_COLOR: Rgb = [255, 255, 255];

/** Shows points over the view, as dots or joined up, for as long as the component is mounted. */
export function useHighlight(points: readonly Vec3[], shape: 'dots' | 'line'): void {
  useEffect(() => {
    if (points.length === 0) return;
    const listed = shape === 'dots' ? points : points.slice(1).flatMap((point, at) => [points[at], point]);
    const positions = Float32Array.from(listed.flatMap((point) => subtract(point, points[0])));
    const mark =
      shape === 'dots'
        ? dots(positions, Uint8Array.from(points.flatMap(() => MARK_COLOR)), 18)
        : wideLines(positions, MARK_COLOR, 6);
    mark.position.set(...points[0]);
    viewer.overlays.add(mark);
    viewer.invalidate();
    return () => {
      mark.removeFromParent();
      disposeShape(mark);
      viewer.invalidate();
    };
  }, [points, shape]);
}
