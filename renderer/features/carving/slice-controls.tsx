import type { ReactElement } from 'react';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { changeLook } from '../../document/document.ts';
import { SLICE_AXES, SLICE_SHOWS, sliceOf } from '../../viewport/voxels/slice.ts';
import { Field, SelectField } from '../../widgets/field.tsx';

export function SliceControls({ layer }: { layer: Layer }): ReactElement | undefined {
  const { data, look = {} } = layer;
  if (data.kind !== 'voxels') return undefined;
  const slice = sliceOf(look, data.dims);
  const layers = slice ? data.dims[slice.axis] : 0;
  return (
    <>
      <SelectField
        label="Slice"
        help="Looks inside along one of the grid's axes. It changes no voxel."
        value={slice ? SLICE_AXES[slice.axis] : 'none'}
        options={[['none', 'None'], ...SLICE_AXES.map((axis) => [axis, `Across ${axis.toUpperCase()}`] as const)]}
        onChange={(axis) => changeLook(layer, { slice: axis })}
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
                  onChange={({ target }) => changeLook(layer, { sliceAt: (target.valueAsNumber + 0.5) / layers })}
                />
                <span className="muted">{slice.layer}</span>
              </>
            )}
          </Field>
          <SelectField
            label="Slice shows"
            value={slice.shows}
            options={Object.entries(SLICE_SHOWS)}
            onChange={(sliceShows) => changeLook(layer, { sliceShows })}
          />
        </>
      )}
    </>
  );
}
