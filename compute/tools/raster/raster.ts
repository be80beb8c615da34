import {
  axesFromAbove,
  rasterizeSurface,
  rasterizeTerrain,
  type Survey,
} from '../../algorithms/terrain/raster/rasterize.ts';
import { InputError, UsageError } from '../../core/errors.ts';
import { mention } from '../../core/mentions.ts';
import { listed, quoted } from '../../core/wording.ts';
import { type Attribute, COLOR, isColor } from '../../geometry/attribute.ts';
import { HEIGHT } from '../../geometry/cloud/point-fields.ts';
import { axesFacing } from '../../geometry/raster/view-axes.ts';
import { dot } from '../../geometry/vector.ts';
import type { ToolFunction } from '../define-tool.ts';
import { unitVector } from '../shared/direction.ts';
import type { raster } from './declaration.ts';

export const run: ToolFunction<typeof raster> = async (context, { survey }, { of, cell, normal }) => {
  const above = axesFromAbove(context.up);
  const axes = normal ? axesFacing(unitVector(normal, 'direction towards the viewer'), above[2]) : above;
  if (of === 'terrain' && dot(axes[2], above[2]) < 1)
    throw new UsageError(`a terrain is seen from above, so it takes no ${mention('normal')}`);
  const data = await (of === 'terrain'
    ? rasterizeTerrain(context, survey, { axes, cell })
    : rasterizeSurface(context, survey, { axes, cell }, shownBy(survey, of)));
  if (data.cellCount === 0) throw new InputError(`no cell gets any ${of === 'surface' ? 'height' : of}`);
  return { data, report: { dims: data.dims, cell: data.cellSize[0] } };
};

function shownBy(survey: Survey, of: string): Attribute | typeof COLOR | undefined {
  const { attributes, kind } = survey;
  if (of === COLOR) {
    if (
      attributes.some((one) => isColor(one) && one.range[1] > 0) ||
      (survey.kind === 'mesh' && survey.materials?.length)
    )
      return COLOR;
    throw new InputError(`the ${kind} has no colours; Colorize gives it those of its photos`);
  }
  const numbers = attributes.filter(({ components }) => components === 1);
  const attribute = numbers.find(({ name }) => name === of);
  if (of === 'surface' || (of === HEIGHT && !attribute)) return undefined;
  if (attribute) return attribute;
  const choices = ['surface', 'terrain', COLOR, ...numbers.map(({ name }) => name)];
  throw new InputError(
    `the ${kind} has no attribute of one number named ${quoted(of)}; ${mention('of')} may be ${listed(choices, 'or')}`,
  );
}
