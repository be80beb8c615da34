import { mapOnTexture, mapOnVertices } from '../../algorithms/photo-mapping/map-on-mesh.ts';
import { mapPhotos, type PhotoSurvey } from '../../algorithms/photo-mapping/map-photos.ts';
import { LeftOut, matchPhotos } from '../../algorithms/photo-mapping/photo-set.ts';
import { headOnRig } from '../../algorithms/photo-mapping/rig.ts';
import { asksForFields, parseFieldNames, targetOf } from '../../algorithms/photo-mapping/target.ts';
import { InputError, UsageError } from '../../core/errors.ts';
import { mention } from '../../core/mentions.ts';
import { unappliedMessage } from '../../formats/cameras/checks.ts';
import { camerasInFrameOf } from '../../formats/georeference/cameras-in-frame.ts';
import { withAttribute } from '../../geometry/attribute.ts';
import type { Lens } from '../../geometry/lens.ts';
import type { Report } from '../../geometry/report.ts';
import type { ToolContext, ToolOutput } from '../declaration.ts';
import type { InputsOf, ParametersOf, ToolFunction } from '../define-tool.ts';
import type { colorize } from './declaration.ts';

type Inputs = InputsOf<typeof colorize>;
type Parameters = ParametersOf<typeof colorize>;

const CONDITIONS = ['emissivity', 'distance', 'reflectedTemperature', 'airTemperature', 'humidity'] as const;

/** A limit of zero takes any calibration. */
function checkUnappliedTerms(lenses: Lens[], limit: number): void {
  const terms = lenses.flatMap(({ unapplied = [] }) => unapplied).find(({ pixels = Infinity }) => pixels > limit);
  if (!terms || limit === 0) return;
  throw new InputError(
    `${unappliedMessage(terms)}, where the pixel error may be ${limit}; ` +
      'optimize the cameras without them, or set the largest pixel error to 0 to go on all the same',
  );
}

async function surveyOf(
  { job, clock, runTask, crs }: ToolContext,
  { cloud: layer, cameras }: Inputs,
  parameters: Parameters,
): Promise<PhotoSurvey> {
  const folder = parameters.images;
  const names = parseFieldNames(parameters.fields);
  const set = headOnRig(await camerasInFrameOf(job, cameras, { bounds: layer.bounds, crs }), parameters);
  const given = CONDITIONS.filter((name) => parameters[name] !== undefined);
  const leftOut = new LeftOut();
  const matching = {
    turning: parameters.orientation,
    asFields: asksForFields(parameters),
    anyScale: parameters.anyScale,
    fieldCount: names?.length ?? 0,
    thermal: parameters.palette ? undefined : Object.fromEntries(given.map((name) => [name, parameters[name]])),
  };
  const photos = await clock.time('find', () => matchPhotos(runTask, folder, set, matching, leftOut));
  checkUnappliedTerms(
    photos.map(({ camera }) => set.lenses[camera.lens]),
    parameters.maxPixelError,
  );
  const target = targetOf(job, layer.attributes, photos, names, parameters);
  if (given.length > 0 && !photos.some(({ header }) => header.conditions))
    throw new InputError(`${mention(given[0])} applies only to the temperatures in FLIR radiometric JPEGs`);
  return { runTask, folder, photos, cameras: { ...set, cameras: photos.map(({ camera }) => camera) }, leftOut, target };
}

function asksForTexture({ texture, textureSize }: Parameters): boolean {
  return texture || textureSize !== undefined;
}

async function mapOn(
  context: ToolContext,
  { cloud: layer, occluder }: Inputs,
  survey: PhotoSurvey,
  parameters: Parameters,
): Promise<ToolOutput> {
  const { textureSize, maps } = parameters;
  if (layer.kind === 'mesh' && asksForTexture(parameters))
    return mapOnTexture(context, layer, survey, { occluder, textureSize, wantsValues: maps !== undefined });
  const colorBy = survey.target.fields?.[0];
  if (layer.kind === 'mesh') return { ...(await mapOnVertices(context, layer, survey, occluder)), colorBy };
  const { cloud, attributes, report } = await mapPhotos(context, layer, survey, { occluder });
  return { data: { ...cloud, attributes: attributes.reduce(withAttribute, cloud.attributes) }, report, colorBy };
}

/** The first photo's, which a camera's default may have left wrong. */
function conditionsReport({ photos: [{ header }] }: PhotoSurvey): Report {
  if (!header.conditions) return {};
  const [emissivity, distanceMetres] = [header.conditions.emissivity, header.conditions.distance].map((value) =>
    Number(value.toPrecision(6)),
  );
  return { emissivity, distanceMetres };
}

export const run: ToolFunction<typeof colorize> = async (context, inputs, parameters) => {
  if (asksForTexture(parameters) && inputs.cloud.kind !== 'mesh')
    throw new InputError(
      `${mention(parameters.texture ? 'texture' : 'textureSize')} needs a mesh, and this is a cloud`,
    );
  if (parameters.maps !== undefined && !asksForTexture(parameters))
    throw new UsageError(`${mention('maps')} needs ${mention('texture')}`);
  const survey = await surveyOf(context, inputs, parameters);
  const output = await mapOn(context, inputs, survey, parameters);
  const { leftOut, target } = survey;
  leftOut.warn(context.job);
  const report = { ...output.report, fields: target.fields ?? [], ...conditionsReport(survey), ...leftOut.report };
  return { ...output, report };
};
