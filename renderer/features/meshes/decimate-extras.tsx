import type { ReactElement } from 'react';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { toolNamed } from '../../../compute/tools/registry.ts';
import { selectLayer, useDocument } from '../../document/document.ts';
import { sourceMeshOf } from '../../document/lineage.ts';
import { startTool } from '../../document/tool-actions.ts';
import { isActive, useJobs } from '../../jobs/job-state.ts';
import type { GoesBack, ToolSlotProps } from '../../panels/feature.ts';
import { useViewSettings } from '../../viewport/view-settings.ts';

const PREVIEW_METHOD = 'cluster';

/** A preview stands in for the real result, unless the user has chosen its method in the form. */
export const isPreview: GoesBack = (_result, { method }, entries) =>
  method === PREVIEW_METHOD && entries.method !== method;

export function QuickPreview({ values, run }: ToolSlotProps): ReactElement {
  const canCluster = 'ratio' in values || 'triangles' in values;
  return (
    <button
      type="button"
      title={canCluster ? 'A rough result at once, by vertex clustering' : 'Needs a ratio or a number of triangles'}
      disabled={!run || !canCluster}
      onClick={() => run?.({ method: PREVIEW_METHOD })}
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
