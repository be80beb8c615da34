import type { ReactElement } from 'react';
import { stationsAlong } from '../../../compute/display/fly-through.ts';
import { distancesAlong } from '../../../compute/geometry/curve-graph.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { playPath } from '../../viewport/path-player.ts';
import { brief } from './branch-table.tsx';
import type { LoadedGraph } from './use-graph.ts';

/** As wide as an endoscope's. */
const FIELD_OF_VIEW = 100;
const RADII_PER_SECOND = 2;
const SECONDS = { least: 6, most: 90 };

/** For a layer that is one branch: its radius along its length, and a flight through it. */
export function LineView({ layer, graph, branches: [line] }: LoadedGraph & { layer: Layer }): ReactElement {
  const { nodes, length, meanRadius, leastRadius } = line;
  const distances = distancesAlong(graph, nodes);
  const greatest = nodes.reduce((most, node) => Math.max(most, graph.radii[node]), 0);
  const profile = nodes.map((node, at) => `${distances[at] / length},${1 - (graph.radii[node] / greatest || 0)}`);
  const unit = layer.units === 'unknown' ? '' : ` ${layer.units}`;
  const fly = (): void => {
    const stations = stationsAlong(graph, nodes, layer.up === 'y' ? [0, 1, 0] : [0, 0, 1]);
    playPath({
      title: layer.name,
      poses: stations.map((station) => ({ ...station, fieldOfView: FIELD_OF_VIEW })),
      seconds: Math.max(SECONDS.least, Math.min(SECONDS.most, length / meanRadius / RADII_PER_SECOND)),
    });
  };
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
      <button type="button" disabled={length === 0} onClick={fly}>
        Fly through
      </button>
    </>
  );
}
