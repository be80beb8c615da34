import { useEffect, useState } from 'react';
import { type Branch, branchesOf, type CurveGraph } from '../../../compute/geometry/curve-graph.ts';
import { loadCurves } from '../../../compute/geometry/curves.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { layerStore } from '../../bridge.ts';
import { holdingBlobs } from '../../jobs/blob-lifetimes.ts';

export interface LoadedGraph {
  graph: CurveGraph;
  branches: Branch[];
}

/** A curve layer's graph. While its detail changes, the last one stays until the next has been read. */
export function useGraph(layer: Layer | undefined): LoadedGraph | undefined {
  const [loaded, setLoaded] = useState<LoadedGraph & { id: string }>();
  const { id, data } = layer ?? {};
  useEffect(() => {
    if (!id || data?.kind !== 'curves') return;
    let isWanted = true;
    void holdingBlobs(data, async () => {
      const graph = await loadCurves(layerStore, data);
      if (isWanted) setLoaded({ id, graph, branches: branchesOf(graph) });
    });
    return () => {
      isWanted = false;
    };
  }, [id, data]);
  return loaded?.id === id ? loaded : undefined;
}
