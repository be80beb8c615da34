import { GitFork, Spline, UnfoldVertical } from 'lucide-react';
import { type ReactElement, useMemo } from 'react';
import { MAJOR, STATION } from '../../../compute/geometry/curves.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import type { Vec3 } from '../../../compute/geometry/vector.ts';
import { centreLine } from '../../../compute/tools/centre-line/declaration.ts';
import { startTool } from '../../document/tool-actions.ts';
import type { Feature, ToolProps } from '../../panels/feature.ts';
import { inputsOfStep } from '../../panels/tools/default-inputs.ts';
import { EndsPicker } from '../../panels/tools/point-pickers.tsx';
import { scanInUse } from '../scans/suited-layers.ts';
import { BranchTable } from './branch-table.tsx';
import { DetailSlider } from './detail-slider.tsx';
import { EndPicker } from './end-picker.tsx';
import { LineView } from './line-view.tsx';
import { StyleSettings } from './style-settings.tsx';
import { useGraph } from './use-graph.ts';
import { useHighlight } from './use-highlight.ts';
import { lineStraightenedAlong, VesselPlots, vesselPlotsOf } from './vessel-plots.tsx';
import './skeleton.css';

function CurveSection({ layer }: { layer: Layer }): ReactElement | undefined {
  const loaded = useGraph(layer);
  if (layer.data.kind !== 'curves') return undefined;
  // Sections and contours have no branches or radii to list.
  const isDrawing = layer.data.attributes.some(({ name }) => name === STATION || name === MAJOR);
  const branchCount = isDrawing ? 0 : (loaded?.branches.length ?? 0);
  return (
    <>
      <DetailSlider layer={layer} />
      <StyleSettings layer={layer} data={layer.data} />
      {loaded && branchCount === 1 && !vesselPlotsOf(layer) && <LineView layer={layer} {...loaded} />}
      {loaded && branchCount > 0 && (
        <>
          <EndPicker
            label="Pick a centre line"
            graph={loaded.graph}
            onPicked={(ends) => void startTool(centreLine, [layer], ends)}
          />
          <h3>Branches {layer.units !== 'unknown' && <span className="unit">({layer.units})</span>}</h3>
          <BranchTable {...loaded} />
        </>
      )}
    </>
  );
}

function CentreLineEnds({ inputs, values, setValues }: ToolProps<typeof centreLine>): ReactElement | undefined {
  const loaded = useGraph(inputs.model);
  const { model } = inputs;
  const typed = JSON.stringify(loaded ? [values.from, values.to].filter(Array.isArray) : []);
  useHighlight(
    useMemo(() => JSON.parse(typed) as Vec3[], [typed]),
    'dots',
  );
  if (model && model.data.kind !== 'curves') {
    return (
      <EndsPicker
        layer={model}
        values={values}
        setValues={setValues}
        labels={['From', 'To']}
        prompts={['Click in the vessel where the line should start.', 'Click where it should end.']}
      />
    );
  }
  return loaded && <EndPicker label="Pick the ends" graph={loaded.graph} onPicked={setValues} />;
}

export const feature: Feature = {
  tools: {
    skeleton: { icon: GitFork },
    'centre-line': {
      icon: Spline,
      Settings: CentreLineEnds,
      showsOwnPlots: true,
      // The form's points lie in the patient, and not in a straightened scan.
      defaultInputs(snapshot) {
        const line = lineStraightenedAlong(snapshot);
        return line ? inputsOfStep(line, snapshot.layers) : {};
      },
      summaryFacts: [
        'stenosis',
        'narrowedDiameter',
        'healthyDiameter',
        'smallestArea',
        'stenosisDistance',
        'tortuosity',
      ],
    },
    straighten: { icon: UnfoldVertical, defaultInputs: (snapshot) => ({ scan: scanInUse(snapshot) }) },
  },
  LayerSection: CurveSection,
  UnderViews: VesselPlots,
};
