import { stationsAlong } from '../../../compute/display/fly-through.ts';
import { nodePoint } from '../../../compute/geometry/curve-graph.ts';
import type { Layer, LayerData } from '../../../compute/geometry/layer.ts';
import { isLayer, type LayerRecord } from '../../../compute/geometry/layer-record.ts';
import { grow } from '../../../compute/tools/grow/declaration.ts';
import { surface } from '../../../compute/tools/surface/declaration.ts';
import { useDocument } from '../../document/document.ts';
import { recordsOf } from '../../document/history.ts';
import { ancestryOf } from '../../document/lineage.ts';
import { askTool } from '../../document/tool-actions.ts';
import { holdBlobs } from '../../jobs/blob-lifetimes.ts';
import { playPath } from '../../viewport/path-player.ts';
import { toView } from '../../viewport/pick-point.ts';
import { isGrid, isScan } from '../../viewport/slices/sliced-layer.ts';
import { useViewStatus, type ViewPath } from '../../viewport/view-status.ts';
import type { LoadedGraph } from './use-graph.ts';

/** As wide as an endoscope's. */
const FIELD_OF_VIEW = 100;
const RADII_PER_SECOND = 2;
const SECONDS = { least: 6, most: 90 };

/** Flies along a layer that is one branch. A mask or a scan is solid inside, so its wall is first made as a mesh. */
export async function flyThrough(
  layer: Layer,
  { graph, branches: [{ nodes, length, meanRadius }] }: LoadedGraph,
): Promise<void> {
  const start = useDocument.getState();
  const stations = stationsAlong(graph, nodes, layer.up === 'y' ? [0, 1, 0] : [0, 0, 1]);
  const path: ViewPath = {
    title: layer.name,
    poses: stations.map((station) => ({ ...station, eye: toView(layer, station.eye), fieldOfView: FIELD_OF_VIEW })),
    seconds: Math.max(SECONDS.least, Math.min(SECONDS.most, length / meanRadius / RADII_PER_SECOND)),
  };
  const source = ancestryOf<LayerRecord>(layer, recordsOf(start)).find(
    (record) => isLayer(record) && record.data.kind !== 'curves',
  );
  if (!isGrid(source)) return playPath(path);

  const flyIn = ({ data }: { data: LayerData }): void => {
    if (useDocument.getState().id !== start.id) return;
    const scene = [{ ...source, id: crypto.randomUUID(), data, visible: true, colorBy: undefined, style: undefined }];
    const release = holdBlobs(data);
    playPath({ ...path, scene });
    const stop = useViewStatus.subscribe(({ flight }) => {
      if (flight?.path.scene === scene) return;
      stop();
      release();
    });
  };
  if (!isScan(source)) return void (await askTool(surface, [source], {}, flyIn, {}));
  // A tight narrowing may part the lumen in two, so it is grown from a wide place in each half of the line.
  const at = [nodes.slice(0, nodes.length >> 1), nodes.slice(nodes.length >> 1)].flatMap((half) =>
    nodePoint(
      graph,
      half.reduce((widest, node) => (graph.radii[node] > graph.radii[widest] ? node : widest)),
    ),
  );
  await askTool(
    grow,
    [source],
    { at },
    async ({ data, report: { facts } }) => {
      const level = Number(facts.leastValue ?? facts.greatestValue);
      const within = { ...source, data };
      await askTool(surface, [source, within], { level, below: facts.leastValue === null }, flyIn, {});
    },
    {},
  );
}
