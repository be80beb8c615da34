import { bytesOf } from '../../compute/core/scalars.ts';
import { buildCloud } from '../../compute/geometry/cloud/build-cloud.ts';
import { parseCoordinateSystem } from '../../compute/geometry/coordinate-system.ts';
import { insertColumn, packFields } from '../../compute/geometry/records.ts';
import { newJob } from './workspace.ts';

const TYPE_NAMES = { Uint8Array: 'uint8', Uint16Array: 'uint16', Int32Array: 'int32', Float32Array: 'float32' };

/** Long enough to need several comments. */
export function utm(zone: number) {
  return `PROJCS["WGS 84 / UTM zone ${zone}N",GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433],AUTHORITY["EPSG","4326"]],PROJECTION["Transverse_Mercator"],PARAMETER["central_meridian",${6 * zone - 183}],PARAMETER["scale_factor",0.9996],PARAMETER["false_easting",500000],UNIT["metre",1],AUTHORITY["EPSG","326${zone}"]]`;
}

export const inSystem = (text: string) => ({ crs: parseCoordinateSystem(text) });

/** A cloud whose coordinates are steps of a grid, as in LAS. */
export async function surveyCloud(
  steps: ArrayLike<number>,
  { scale = 0.01, offset = [5e5, 4.5e6, 0], ...values } = {},
) {
  const count = steps.length / 3;
  const columns = Object.entries({ position: Int32Array.from(steps), ...values });
  const { fields, end: stride } = packFields(
    columns.map(([name, array]) => ({
      name,
      type: TYPE_NAMES[array.constructor.name],
      components: array.length / count,
    })),
  );
  const records = { bytes: new Uint8Array(count * stride), count };
  for (const [index, field] of fields.entries()) insertColumn(records, stride, field, bytesOf(columns[index][1]));
  const coordinates = { ...fields[0], scaling: { scale: [scale, scale, scale], offset } };
  return buildCloud(newJob(), { stride, coordinates, fields: fields.slice(1) }, [records]);
}
