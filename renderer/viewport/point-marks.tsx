import { type ReactElement, useEffect, useId } from 'react';
import type { Vec3 } from '../../compute/geometry/vector.ts';
import { Marks } from '../widgets/marks.tsx';
import { viewer } from './editor-viewer.ts';
import { OverView } from './over-view.ts';
import { useRedraw } from './use-redraw.ts';
import { type MarkedLine, useViewStatus } from './view-status.ts';

interface PointMarksProps {
  /** Each is drawn as a line through its points. */
  lines: Vec3[][];
  /** Without it, the points get no marks of their own. */
  labelOf?: (line: number, point: number) => string;
  isClosed?: boolean;
  /** The layer that the points lie on. Side by side, they are marked in its view. */
  layerId?: string;
}

/** Lines and labelled points over the 3D view and the slice views. */
export function PointMarks({ lines, labelOf, isClosed, layerId }: PointMarksProps): ReactElement {
  const id = useId();
  const marked = lines.map((points, line) => ({
    points,
    labels: labelOf && points.map((_, point) => labelOf(line, point)),
  }));
  // As text, so that the slice views hear only of a change.
  const text = JSON.stringify(marked);
  useEffect(() => {
    useViewStatus.setState(({ markedLines }) => ({ markedLines: { ...markedLines, [id]: JSON.parse(text) } }));
    return () => useViewStatus.setState(({ markedLines: { [id]: _, ...markedLines } }) => ({ markedLines }));
  }, [id, text]);
  return <ViewMarks lines={marked} isClosed={isClosed} layerId={layerId} />;
}

/** Lines and labelled points over the 3D view alone, which follow it as it moves. */
export function ViewMarks({
  lines,
  layerId,
  ...rest
}: {
  lines: MarkedLine[];
  isClosed?: boolean;
  className?: string;
  layerId?: string;
}): ReactElement {
  useRedraw();
  const { left, top } = viewer.canvas.getBoundingClientRect();
  const drawn = lines.map(({ points, labels }) =>
    points.flatMap((point, index) => {
      const at = viewer.screenPointOf(point, layerId);
      return at ? [{ x: at.clientX - left, y: at.clientY - top, label: labels?.[index] }] : [];
    }),
  );
  return (
    <OverView>
      <Marks lines={drawn} {...rest} />
    </OverView>
  );
}
