import type { ReactElement } from 'react';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { changeStyle } from '../../document/document.ts';
import { AXIS_NAMES } from '../../viewport/layer-object.ts';
import { isDrawnAsPlanes, THREE_PLANES } from '../../viewport/slices/scan-object.ts';
import { isScan } from '../../viewport/slices/sliced-layer.ts';
import { CUTAWAY_SHOWS, cutawayOf } from '../../viewport/voxels/cutaway.ts';
import { Field, SelectField } from '../../widgets/field.tsx';

export function CutawaySettings({ layer }: { layer: Layer }): ReactElement | undefined {
  const { data, style = {} } = layer;
  if (data.kind !== 'voxels') return undefined;
  const slice = cutawayOf(style, data.dims);
  const layers = slice ? data.dims[slice.axis] : 0;
  return (
    <>
      <SelectField
        label="Slice"
        help="Looks inside along one of the grid's axes. It changes no voxel."
        value={slice ? AXIS_NAMES[slice.axis] : isDrawnAsPlanes(layer) ? THREE_PLANES : 'none'}
        options={[
          ...(isScan(layer) ? [[THREE_PLANES, 'Three planes'] as const] : []),
          ['none', 'None'],
          ...AXIS_NAMES.map((axis) => [axis, `Across ${axis.toUpperCase()}`] as const),
        ]}
        onChange={(axis) => changeStyle(layer, { slice: axis })}
      />
      {slice && (
        <>
          <Field label="Slice layer">
            {(id) => (
              <>
                <input
                  id={id}
                  type="range"
                  min={0}
                  max={layers - 1}
                  value={slice.layer}
                  onChange={({ target }) => changeStyle(layer, { sliceAt: (target.valueAsNumber + 0.5) / layers })}
                />
                <span className="muted">{slice.layer}</span>
              </>
            )}
          </Field>
          <SelectField
            label="Slice shows"
            value={slice.shows}
            options={Object.entries(CUTAWAY_SHOWS)}
            onChange={(sliceShows) => changeStyle(layer, { sliceShows })}
          />
        </>
      )}
    </>
  );
}
