import { type ReactElement, useMemo } from 'react';
import { plotSamplesOf } from '../../../compute/display/plots/samples.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { inputIdsOf } from '../../../compute/geometry/layer-record.ts';
import type { Plot } from '../../../compute/geometry/plot.ts';
import { centreLine } from '../../../compute/tools/centre-line/declaration.ts';
import { straighten } from '../../../compute/tools/straighten/declaration.ts';
import { selectedLayer, selectLayer, useDocument } from '../../document/document.ts';
import type { Snapshot } from '../../document/history.ts';
import { exportReport } from '../../document/reports.ts';
import { startTool } from '../../document/tool-actions.ts';
import { inputsOfStep } from '../../panels/tools/default-inputs.ts';
import { ResultPlots } from '../../panels/tools/result-plots.tsx';
import { toView } from '../../viewport/pick-point.ts';
import { ViewMarks } from '../../viewport/point-marks.tsx';
import { isScan, slicedLayerOf, straighteningOf } from '../../viewport/slices/sliced-layer.ts';
import { useViewStatus } from '../../viewport/view-status.ts';
import { useSize } from '../../widgets/use-size.ts';
import { flyThrough } from './fly-through.ts';
import { useGraph } from './use-graph.ts';
import { usePlaceOnLine } from './use-place-on-line.ts';

const PLOT_HEIGHT = 140;

/** The plots of a centre line's cross-sections, with its diameter first. Any other layer has none. */
export function vesselPlotsOf(layer: Layer | undefined): Plot[] | undefined {
  return layer?.made.type === 'tool' && layer.made.tool === centreLine.name ? layer.made.report.plots : undefined;
}

export function lineStraightenedAlong(snapshot: Snapshot): Layer | undefined {
  const straightened = straighteningOf(selectedLayer(snapshot), snapshot);
  return straightened && inputsOfStep(straightened, snapshot.layers).line;
}

/** Under the views, while a centre line is selected, or the scan that was straightened along one. */
export function VesselPlots(): ReactElement | undefined {
  const state = useDocument();
  const selected = selectedLayer(state);
  const line = vesselPlotsOf(selected) ? selected : lineStraightenedAlong(state);
  const plots = vesselPlotsOf(line);
  return line && plots && <LinePlots key={line.id} line={line} plots={plots} isStraightened={line !== selected} />;
}

function LinePlots({
  line,
  plots,
  isStraightened,
}: {
  line: Layer;
  plots: Plot[];
  isStraightened: boolean;
}): ReactElement {
  const state = useDocument();
  const sliced = slicedLayerOf(state);
  const loaded = useGraph(line);
  const isFlying = useViewStatus(({ flight }) => flight !== undefined);
  const [[width], watchSize] = useSize();
  const samples = useMemo(() => plotSamplesOf(plots[0]), [plots]);
  const start = plots[0].marks?.[0]?.x;
  const [place, goTo] = usePlaceOnLine({ line, samples, start, sliced: sliced ?? line, isStraightened });

  const toggleStraightened = (): void => {
    const made = state.layers.findLast(
      (layer) => straighteningOf(layer, state) === layer && inputIdsOf(layer).includes(line.id),
    );
    if (isStraightened) selectLayer(line.id);
    else if (made) selectLayer(made.id);
    else if (sliced) void startTool(straighten, [sliced, line], {});
  };
  const fly = (): void => {
    selectLayer(line.id);
    if (loaded) void flyThrough(line, loaded);
  };
  return (
    <section className="vessel-plots" aria-label="Along the line" ref={watchSize}>
      {width > 0 && (
        <ResultPlots
          plots={plots}
          units={line.units}
          size={[width, PLOT_HEIGHT]}
          link={{ cursor: place?.x, onCursor: goTo }}
        >
          <div className="vessel-actions">
            {isScan(sliced) && (
              <button type="button" aria-pressed={isStraightened} onClick={toggleStraightened}>
                Straightened
              </button>
            )}
            <button type="button" disabled={!loaded?.branches[0]?.length} onClick={fly}>
              Fly through
            </button>
            <button type="button" onClick={() => exportReport(line)}>
              Report…
            </button>
          </div>
        </ResultPlots>
      )}
      {place?.position && !isStraightened && !isFlying && (
        <ViewMarks lines={[{ points: [toView(line, place.position)], labels: [''] }]} />
      )}
    </section>
  );
}
