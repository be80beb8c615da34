import { type ReactElement, useEffect, useState } from 'react';
import { type CurveGraph, neighboursOf, nodePoint } from '../../../compute/geometry/curve-graph.ts';
import type { Vec3 } from '../../../compute/geometry/vector.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import type { ScreenPoint } from '../../viewport/pointer-input.ts';
import { useHighlight } from './use-highlight.ts';

/** In pixels: how far a click may miss, and how much farther than another node an end may be and still win. */
const PICK_REACH = 40;
const END_PULL = 16;

function nodeUnder(graph: CurveGraph, { clientX, clientY }: ScreenPoint): Vec3 | undefined {
  let [best, least]: [Vec3 | undefined, number] = [undefined, PICK_REACH];
  for (const [node, others] of neighboursOf(graph.radii.length, graph.edges).entries()) {
    const point = nodePoint(graph, node);
    const at = viewer.screenPointOf(point);
    if (!at) continue;
    const miss = Math.hypot(at.clientX - clientX, at.clientY - clientY) - (others.length < 2 ? END_PULL : 0);
    if (miss < least) [best, least] = [point, miss];
  }
  return best;
}

interface EndPickerProps {
  label: string;
  graph: CurveGraph;
  onPicked: (ends: { from: Vec3; to: Vec3 }) => void;
}

const NONE: Vec3[] = [];

/** A button that takes the next two clicks on a skeleton. */
export function EndPicker({ label, graph, onPicked }: EndPickerProps): ReactElement {
  const [picked, setPicked] = useState<Vec3[]>();
  useHighlight(picked ?? NONE, 'dots');
  useEffect(() => {
    if (!picked) return;
    return viewer.onClick((event) => {
      const point = nodeUnder(graph, event);
      if (!point) return;
      setPicked(picked.length === 0 ? [point] : undefined);
      if (picked.length > 0) onPicked({ from: picked[0], to: point });
    });
  }, [graph, picked, onPicked]);
  return (
    <>
      <button type="button" aria-pressed={picked !== undefined} onClick={() => setPicked(picked ? undefined : [])}>
        {label}
      </button>
      {picked && (
        <p className="muted" role="status">
          Click the skeleton where the line should {picked.length === 0 ? 'start' : 'end'}.
        </p>
      )}
    </>
  );
}
