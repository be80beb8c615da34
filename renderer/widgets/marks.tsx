import type { ReactElement } from 'react';

interface MarksProps {
  /** In pixels. A point with a label gets a dot. */
  lines: { x: number; y: number; label?: string }[][];
  isClosed?: boolean;
  className?: string;
}

/** Lines and labelled points over the whole of the enclosing view. */
export function Marks({ lines, isClosed, className = '' }: MarksProps): ReactElement {
  const Shape = isClosed ? 'polygon' : 'polyline';
  return (
    <svg className={`point-marks view-aid ${className}`} aria-hidden="true">
      {[...lines.entries()].map(([line, points]) => (
        <g key={line}>
          <Shape points={points.map(({ x, y }) => `${x},${y}`).join(' ')} />
          {[...points.entries()].map(
            ([index, { x, y, label }]) =>
              label !== undefined && (
                <g key={index} transform={`translate(${x} ${y})`}>
                  <circle r={4} />
                  <text x={8} y={-8}>
                    {label}
                  </text>
                </g>
              ),
          )}
        </g>
      ))}
    </svg>
  );
}
