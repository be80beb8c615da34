import type { ReactElement } from 'react';
import { vectorsIn } from '../../../compute/geometry/vector.ts';
import type { volume } from '../../../compute/tools/volume/declaration.ts';
import type { ToolProps } from '../../panels/feature.ts';
import { PointPicker } from '../../panels/tools/point-pickers.tsx';

/** Each click adds a corner to the outline. An outline's file takes their place. */
export function OutlineCorners({
  inputs: { survey },
  values,
  setValues,
}: ToolProps<typeof volume>): ReactElement | undefined {
  const corners = vectorsIn(values.corners ?? []);
  if (!survey || (values.outline && corners.length === 0)) return undefined;
  return (
    <>
      <PointPicker
        layer={survey}
        lines={[corners.length > 2 ? [...corners, corners[0]] : corners]}
        labelOf={() => ''}
        prompt={
          corners.length < 3
            ? 'Click the corners of an outline on the ground round the pile.'
            : `${corners.length} corners. Click to add more.`
        }
        onPicked={(point) => setValues({ corners: [...corners, point].flat() })}
        onClear={() => setValues({ corners: [] })}
      />
      {corners.length > 0 && (
        <div className="button-row">
          <button type="button" onClick={() => setValues({ corners: corners.slice(0, -1).flat() })}>
            Remove the last corner
          </button>
        </div>
      )}
    </>
  );
}
