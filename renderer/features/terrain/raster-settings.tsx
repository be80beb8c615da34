import type { ReactElement } from 'react';
import { COLOR } from '../../../compute/geometry/attribute.ts';
import { attributesOf } from '../../../compute/geometry/layer.ts';
import { normalize, subtract } from '../../../compute/geometry/vector.ts';
import { raster } from '../../../compute/tools/raster/declaration.ts';
import type { ToolProps } from '../../panels/feature.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { fromView } from '../../viewport/pick-point.ts';
import { SelectField } from '../../widgets/field.tsx';

const MODELS = [
  ['surface', 'Surface'],
  ['terrain', 'Terrain'],
  [COLOR, 'Orthophoto'],
] as const;

export function RasterSettings({
  inputs: { survey },
  values: { of = 'surface' },
  setValues,
}: ToolProps<typeof raster>): ReactElement {
  const [{ label, help }] = raster.parameters;
  const names = (survey ? attributesOf(survey.data) : []).flatMap(({ name, components }) =>
    components === 1 ? name : [],
  );
  const others = [...new Set([...names, of])].filter((name) => !MODELS.some(([model]) => model === name));
  const faceView = (): void => {
    const [eye, target] = [viewer.viewpoint.eye, viewer.viewpoint.target].map((point) => fromView(survey, point));
    setValues({ normal: normalize(subtract(eye, target)).map((part) => Number(part.toFixed(3)) + 0) });
  };
  return (
    <>
      <SelectField
        label={label}
        help={help}
        value={of}
        options={[...MODELS, ...others.map((name) => [name, name] as const)]}
        onChange={(chosen) => setValues({ of: chosen, ...(chosen === 'terrain' && { normal: [] }) })}
      />
      {of !== 'terrain' && (
        <div className="button-row">
          <button
            type="button"
            title="For a facade: turn the view to face it first"
            disabled={!survey}
            onClick={faceView}
          >
            Look along the view
          </button>
        </div>
      )}
    </>
  );
}
