// Takes a layer's data from one coordinate system to another.

import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { coordinate } from '../../core/wording.ts';
import { centreOf } from '../../geometry/bounds.ts';
import { type CameraData, transposed } from '../../geometry/camera.ts';
import { gridOf } from '../../geometry/cloud/cloud.ts';
import { WORLD_AXES } from '../../geometry/grid-frame.ts';
import { boundsOf, type LayerData } from '../../geometry/layer.ts';
import { warpData } from '../../geometry/motion/move-data.ts';
import { aboutPivot } from '../../geometry/motion/similarity.ts';
import type { Grid } from '../../geometry/motion/warps.ts';
import { moveSparseModels } from '../../geometry/sparse-model.ts';
import { subtract, type Vec3, vec3 } from '../../geometry/vector.ts';
import { DEGREE, type PointMap } from './datums.ts';
import { epsgEntry } from './epsg.ts';
import type { Grids } from './grids.ts';
import { movedPose } from './moves.ts';
import { conversion, obstacleBetween, type System } from './systems.ts';

/** Zones are commonly used this many degrees past their edges. */
const AREA_MARGIN = 3;

/** Each point is converted by itself, in float64. It refuses where a datum or a geoid would leave points metres off. */
export async function reprojectData(
  job: Job,
  data: LayerData,
  from: System,
  to: System,
  grids: Grids,
): Promise<LayerData> {
  const obstacle = obstacleBetween(from, to, grids);
  if (obstacle) throw new InputError(obstacle);
  const bounds = boundsOf(data);
  if (!bounds) return data;
  const convert = conversion(from, to, grids);
  const map: PointMap = (point) => {
    const result = convert(point);
    if (Number.isFinite(result[0] + result[1] + result[2])) return result;
    const places = `${from.name} or ${to.name}${grids.datum || grids.geoid ? ', or the grid' : ''}`;
    throw new InputError(`the point ${point.map(coordinate).join(', ')} lies outside ${places}`);
  };
  const middle = centreOf(bounds);
  const destination = map(middle);
  warnIfOutside(job, to, from.toGeographic(middle));
  if (data.kind === 'cameras') return reprojectCameras(job, data, from, to, map);

  const [before, after] = [metresAt(from, middle), metresAt(to, destination)];
  const inMetres: PointMap = (step) => {
    const moved = subtract(convert(vec3((axis) => middle[axis] + step[axis] / before[axis])), destination);
    return vec3((axis) => moved[axis] * after[axis]);
  };
  const { rotation } = movedPose({ centre: [0, 0, 0], rotation: WORLD_AXES }, { map: inMetres });
  return warpData(job, data, {
    map: (triples) => mappedTriples(map, triples),
    local: aboutPivot(transposed(rotation), from.unit / to.unit, middle, destination),
    grid: gridFor(data, to, destination),
  });
}

/** Metres in one unit of x, y and z, near enough to turn a normal by. */
function metresAt({ kind, unit, heightUnit, datum }: System, [, latitude]: Vec3): Vec3 {
  const degree = datum.a * DEGREE;
  return kind === 'degrees' ? [degree * Math.cos(latitude * DEGREE), degree, heightUnit] : [unit, unit, heightUnit];
}

function mappedTriples(map: PointMap, triples: Float64Array): Float64Array {
  const result = triples.slice();
  for (let at = 0; at < triples.length; at += 3) {
    // A reconstruction may list a point that has no place.
    if (!Number.isFinite(triples[at])) continue;
    const point = map([triples[at], triples[at + 1], triples[at + 2]]);
    for (let axis = 0; axis < 3; axis++) result[at + axis] = point[axis];
  }
  return result;
}

/** A cloud on a grid, as LAS has it, gets one of a thousandth of a unit, or finer if its own heights were. */
function gridFor(data: LayerData, { kind }: System, middle: Vec3): Grid | undefined {
  const own = data.kind === 'cloud' ? gridOf(data.coordinates) : undefined;
  if (!own) return undefined;
  const power = Math.min(-3, Math.floor(Math.log10(Math.abs(own.scale[2])) + 1e-9));
  const powers = vec3((axis) => (kind === 'degrees' && axis < 2 ? power - 5 : power));
  const roundness = powers.map((exponent) => Number(`1e${exponent + 6}`));
  return {
    scale: powers.map((exponent) => Number(`1e${exponent}`)),
    offset: middle.map((value, axis) =>
      Number((Math.round(value / roundness[axis]) * roundness[axis]).toPrecision(15)),
    ),
  };
}

async function reprojectCameras(
  job: Job,
  { frame: _, ...set }: CameraData,
  from: System,
  to: System,
  map: PointMap,
): Promise<CameraData> {
  const uneven = [from, to].find(
    ({ kind, unit, heightUnit }) => kind === 'degrees' || Math.abs(unit / heightUnit - 1) > 1e-3,
  );
  if (uneven) throw new InputError(`cameras cannot be in ${uneven.name}: x, y and z must be lengths in one unit`);
  const cameras = set.cameras.map((camera) => {
    const { centre, rotation } = movedPose(camera, { map });
    return { ...camera, centre, rotation };
  });
  const sparseModels =
    set.sparseModels && (await moveSparseModels(job, set.sparseModels, (triples) => mappedTriples(map, triples)));
  return { ...set, cameras, ...(sparseModels && { sparseModels }) };
}

export function warnIfOutside(job: Job, { name, crs }: System, [longitude, latitude]: Vec3): void {
  const [north, west, south, east] = epsgEntry(crs?.epsg)?.bbox ?? [90, -180, -90, 180];
  const width = east - west + (east < west ? 360 : 0) + 2 * AREA_MARGIN;
  const along = (longitude - west + AREA_MARGIN + 720) % 360;
  if (along <= width && latitude >= south - AREA_MARGIN && latitude <= north + AREA_MARGIN) return;
  job.warn(`the layer lies outside the area that ${name} is meant for`);
}
