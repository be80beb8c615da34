// The controls of the tools that go by a scan's grey values.
import { type ReactElement, useEffect } from 'react';
import { rounded } from '../../../compute/core/wording.ts';
import type { ParameterValues } from '../../../compute/geometry/layer.ts';
import { vectorsIn } from '../../../compute/geometry/vector.ts';
import { scalarsOf } from '../../../compute/geometry/voxel-scalars.ts';
import type { grow } from '../../../compute/tools/grow/declaration.ts';
import { surface } from '../../../compute/tools/surface/declaration.ts';
import type { threshold } from '../../../compute/tools/threshold/declaration.ts';
import { rangeInWords, testedAttribute } from '../../../compute/tools/threshold/tested.ts';
import { selectedLayer, useDocument } from '../../document/document.ts';
import { recordsOf } from '../../document/history.ts';
import type { ToolProps } from '../../panels/feature.ts';
import { PointPicker } from '../../panels/tools/point-pickers.tsx';
import { pickInputs, setFormValues } from '../../panels/tools/use-tool-form.ts';
import { isCt, isGrid, isScan } from '../../viewport/slices/sliced-layer.ts';
import { levelBehind } from './level-behind.ts';
import { RangeHistogram } from './range-histogram.tsx';

/** In Hounsfield units. */
const CT_RANGES: Record<string, ParameterValues> = {
  Bone: { min: 300, max: '' },
  Contrast: { min: 180, max: 700 },
  Skin: { min: -500, max: '' },
  Air: { min: '', max: -500 },
};

/** Whether the selected layer was made by this tool with these values. */
function useIsApplied(tool: string, values: Record<string, unknown>): boolean {
  const made = useDocument(selectedLayer)?.made;
  return (
    made?.type === 'tool' &&
    made.tool === tool &&
    Object.entries(values).every(([name, value]) => value === made.parameters[name])
  );
}

export function ThresholdSettings({
  inputs: { grid },
  values,
  setValues,
}: ToolProps<typeof threshold>): ReactElement | undefined {
  const { min, max } = values;
  const isApplied = useIsApplied('threshold', { min, max });
  const hasRanges = useDocument((state) => grid && isCt(grid, state));
  if (!isGrid(grid)) return undefined;
  const { data } = grid;
  const tested = testedAttribute(data, values.attribute);
  const untested = data.attributes?.length
    ? 'There are no values to test.'
    : `The mask holds 0 and ${data.maskValue ?? 1}.`;
  if (!tested) return <p className="muted">{untested}</p>;
  return (
    <>
      <RangeHistogram
        {...{ layer: grid, attribute: tested, min, max, hasPreview: !isApplied }}
        onChange={(end, value) => setValues({ [end]: value ?? '' })}
      />
      {hasRanges && (
        <fieldset className="button-row ct-ranges" aria-label="Ranges for CT">
          {Object.entries(CT_RANGES).map(([name, range]) => (
            <button
              key={name}
              type="button"
              aria-pressed={range.min === (min ?? '') && range.max === (max ?? '')}
              onClick={() => setValues(range)}
            >
              {name}
            </button>
          ))}
        </fieldset>
      )}
      <p className="muted">The {rangeInWords(tested)}.</p>
    </>
  );
}

export function GrowSettings({
  inputs: { scan },
  values,
  setValues,
}: ToolProps<typeof grow>): ReactElement | undefined {
  const { at = [], min, max } = values;
  const isApplied = useIsApplied('grow', { min, max });
  if (!isGrid(scan)) return undefined;
  const attribute = scalarsOf(scan.data);
  return (
    <>
      <PointPicker
        layer={scan}
        lines={vectorsIn(at.slice(0, at.length - (at.length % 3))).map((seed) => [seed])}
        labelOf={() => 'Seed'}
        prompt="Click in the tissue. With no range, it is found from the edges round the seed."
        onPicked={(point) => setValues({ at: point })}
        onClear={() => setValues({ at: [], min: '', max: '' })}
      />
      {attribute && (
        <RangeHistogram
          {...{ layer: scan, attribute, min, max, hasPreview: !isApplied }}
          onChange={(end, value) => setValues({ [end]: value ?? '' })}
        />
      )}
    </>
  );
}

/** For a scan, its histogram. For a mask that was taken from one, the way to the finer surface that the scan gives. */
export function LevelSettings({
  inputs: { solid },
  values,
  setValues,
}: ToolProps<typeof surface>): ReactElement | undefined {
  const { level, below = false } = values;
  const state = useDocument();
  const isApplied = useIsApplied('surface', { level, below });
  // A level that is left over from a scan would only be refused for a mask or a mesh.
  useEffect(() => {
    if (solid && !(isGrid(solid) && scalarsOf(solid.data))) setFormValues(surface, { level: '' });
  }, [solid]);
  if (!isGrid(solid)) return undefined;
  const attribute = scalarsOf(solid.data);
  if (attribute && isScan(solid)) {
    return (
      <RangeHistogram
        {...{ layer: solid, attribute, [below ? 'max' : 'min']: level, hasPreview: !isApplied }}
        onChange={(_, value) => setValues({ level: value ?? '' })}
      />
    );
  }
  const behind = levelBehind(solid, recordsOf(state));
  return (
    behind && (
      <button
        type="button"
        title={`Takes the surface from ${behind.scan.name}, between its voxels, within this mask`}
        onClick={() => {
          pickInputs(surface, { solid: behind.scan.id, within: solid.id });
          setValues({ level: rounded(behind.level, 4), below: behind.below });
        }}
      >
        Follow the scan's grey values
      </button>
    )
  );
}
