import type { ReactElement } from 'react';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { toolNamed } from '../../../compute/tools/registry.ts';
import { selectLayer, useDocument } from '../../document/document.ts';
import { sourceMeshOf } from '../../document/lineage.ts';
import { startTool } from '../../document/tool-actions.ts';
import { isActive, useJobs } from '../../jobs/jobs.ts';
import { useViewSettings } from '../../viewport/view-settings.ts';
import type { ToolSlotProps } from '../feature.ts';

export const PREVIEW_VALUES = { method: 'cluster' };

export function QuickPreview({ values, run }: ToolSlotProps): ReactElement {
  const canCluster = 'ratio' in values || 'triangles' in values;
  return (
    <button
      type="button"
      title={canCluster ? 'A rough result at once, by vertex clustering' : 'Needs a ratio or a number of triangles'}
      disabled={!run || !canCluster}
      onClick={() => run?.(PREVIEW_VALUES)}
    >
      Quick preview
    </button>
  );
}

export function DecimateResultActions({ result }: { result: Layer }): ReactElement | undefined {
  const { layers, selectedId } = useDocument();
  const isComparing = useViewSettings(({ isWiping }) => isWiping) && selectedId === result.id;
  const isMeasuring = useJobs().jobs.some((job) => job.tool === 'compare' && isActive(job));
  const source = sourceMeshOf(result, layers);
  if (!source) return undefined;

  const toggleWipe = (): void => {
    selectLayer(result.id);
    useViewSettings.setState({ isWiping: !isComparing });
  };
  const showError = async (): Promise<void> => {
    // The wipe would hide half of the map.
    if (await startTool(toolNamed('compare'), [result, source], {})) useViewSettings.setState({ isWiping: false });
  };
  return (
    <div className="button-row">
      <button type="button" aria-pressed={isComparing} onClick={toggleWipe}>
        Compare with original
      </button>
      <button type="button" disabled={isMeasuring || selectedId !== result.id} onClick={() => void showError()}>
        Error heat map
      </button>
    </div>
  );
}
