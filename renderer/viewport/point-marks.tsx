import type { ReactElement } from 'react';
import type { Vec3 } from '../../compute/geometry/vector.ts';
import { viewer } from './editor-viewer.ts';
import { OverView } from './over-view.ts';
import { useRedraw } from './use-redraw.ts';

interface PointMarksProps {
  /** Each is drawn as a line through its points. */
  lines: Vec3[][];
  /** Without it, the points get no marks of their own. */
  labelOf?: (line: number, point: number) => string;
  isClosed?: boolean;
}

/** Lines and labelled points over the 3D view, which follow it as it moves. */
export function PointMarks({ lines, labelOf, isClosed }: PointMarksProps): ReactElement {
  useRedraw();
  const { left, top } = viewer.canvas.getBoundingClientRect();
  const Shape = isClosed ? 'polygon' : 'polyline';
  const drawn = lines.map((points, line) => ({
    line,
    marks: points.flatMap((point, index) => {
      const at = viewer.screenPointOf(point);
      return at ? [{ index, x: at.clientX - left, y: at.clientY - top }] : [];
    }),
  }));
  return (
    <OverView>
      <svg className="point-marks view-aid" aria-hidden="true">
        {drawn.map(({ line, marks }) => (
          <g key={line}>
            <Shape points={marks.map(({ x, y }) => `${x},${y}`).join(' ')} />
            {labelOf &&
              marks.map(({ index, x, y }) => (
                <g key={index} transform={`translate(${x} ${y})`}>
                  <circle r={4} />
                  <text x={8} y={-8}>
                    {labelOf(line, index)}
                  </text>
                </g>
              ))}
          </g>
        ))}
      </svg>
    </OverView>
  );
}
