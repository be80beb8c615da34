import type { ReactElement } from 'react';
import { distancesAlong } from '../../../compute/geometry/curve-graph.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { brief } from './branch-table.tsx';
import { flyThrough } from './fly-through.ts';
import type { LoadedGraph } from './use-graph.ts';

/** For a layer that is one branch: its radius along its length, and a flight through it. */
export function LineView({ layer, graph, branches }: LoadedGraph & { layer: Layer }): ReactElement {
  const [{ nodes, length, leastRadius }] = branches;
  const distances = distancesAlong(graph, nodes);
  const greatest = nodes.reduce((most, node) => Math.max(most, graph.radii[node]), 0);
  const profile = nodes.map((node, at) => `${distances[at] / length},${1 - (graph.radii[node] / greatest || 0)}`);
  const unit = layer.units === 'unknown' ? '' : ` ${layer.units}`;
  return (
    <>
      <svg className="radius-profile" viewBox="0 -0.05 1 1.05" preserveAspectRatio="none" role="img">
        <title>Radius along the line</title>
        <polygon points={`0,1 ${profile.join(' ')} 1,1`} />
      </svg>
      <p className="muted">
        Radius {brief(leastRadius)} to {brief(greatest)}
        {unit} over {brief(length)}
        {unit}
      </p>
      <button type="button" disabled={length === 0} onClick={() => void flyThrough(layer, { graph, branches })}>
        Fly through
      </button>
    </>
  );
}
