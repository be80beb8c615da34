import { InputError, UsageError } from '../../core/errors.ts';
import { quoted } from '../../core/wording.ts';
import { placeCameras } from '../../formats/georeference/cameras-in-frame.ts';
import { heightsIn, joinedSystem, registered } from '../../formats/georeference/registered.ts';
import { reprojectData, warnIfOutside } from '../../formats/georeference/reprojection.ts';
import { type System, systemOf, systemOfCrs } from '../../formats/georeference/systems.ts';
import { centreOf } from '../../geometry/bounds.ts';
import {
  type CoordinateSystem,
  coordinateSystemText,
  heightUnitOf,
  parseCoordinateSystem,
} from '../../geometry/coordinate-system.ts';
import { type Frame, unitsIn, unitsOfLength, unitsOfSystem } from '../../geometry/frame.ts';
import { boundsOf, type LayerData } from '../../geometry/layer.ts';
import { motionBetween } from '../../geometry/motion/conventions.ts';
import { moveData } from '../../geometry/motion/move-data.ts';
import { isSameSystem } from '../../geometry/same-system.ts';
import { partsOfWkt } from '../../geometry/wkt.ts';
import type { ToolContext, ToolOutput } from '../declaration.ts';
import type { ToolFunction } from '../define-tool.ts';
import { namesSystemFile } from '../parameters.ts';
import { gridsOf } from '../shared/grid-files.ts';
import type { reproject } from './declaration.ts';
import { READ_PRJ } from './tasks.ts';

export const run: ToolFunction<typeof reproject> = async (context, { layer }, parameters): Promise<ToolOutput> => {
  const { job } = context;
  const textOf = async (value: string): Promise<string> =>
    namesSystemFile(value) ? context.runTask(READ_PRJ, value, null) : value;
  const wanted = statedSystem(await textOf(parameters.to));
  const fromText = parameters.from === undefined ? undefined : await textOf(parameters.from);
  const grids = await gridsOf(context, parameters);

  if (layer.kind === 'cameras' && layer.frame && (fromText || layer.frame.system || !layer.frame.offset)) {
    const set = fromText ? { ...layer, frame: { ...layer.frame, system: fromText } } : layer;
    const { cameras } = await placeCameras(job, set, undefined, {
      crs: coordinateSystemText(wanted),
      grids,
      keepsPoints: true,
    });
    return { data: cameras, frame: frameIn(wanted), report: {} };
  }
  const data = await upright(context, layer);
  const own = fromText?.trim().startsWith('+') ? undefined : fromText ? statedSystem(fromText) : context.crs;
  if (!own && !fromText)
    job.warn(`the layer states no coordinate system, so it is taken to be in ${wanted.name} and is not moved`);
  if (fromText ? own && isSameSystem(own, wanted) : !own) {
    checkUnits(context, wanted.name, unitsOfSystem(wanted));
    const [system, bounds] = [systemOfCrs(wanted), boundsOf(data)];
    if (system && bounds) warnIfOutside(job, system, system.toGeographic(centreOf(bounds)));
    if (!grids.geoid && (!own || own.verticalEpsg === wanted.verticalEpsg))
      return { data, frame: frameIn(wanted), report: {} };
  }
  const from = workable(
    own ? systemOfCrs(own) : systemOf(fromText ?? coordinateSystemText(wanted)),
    own?.name ?? fromText,
  );
  const to = workable(systemOfCrs(wanted), wanted.name);
  checkUnits(context, from.name, from.kind === 'degrees' ? 'unknown' : unitsOfLength(from.unit));
  return {
    data: await reprojectData(job, data, from, to, grids),
    frame: frameIn(grids.geoid ? wanted : withHeightsOf(from, to, wanted)),
    report: { sourceSystem: from.name },
  };
};

function statedSystem(text: string): CoordinateSystem {
  const parsed = parseCoordinateSystem(/^\s*\d+\s*$/.test(text) ? `EPSG:${text.trim()}` : text);
  const crs = parsed && registered(parsed);
  const { horizontal, vertical } = partsOfWkt(crs?.wkt);
  if (crs && horizontal && (vertical || !crs.verticalEpsg)) return crs;
  throw new UsageError(
    `the coordinate system ${quoted(text)} is not known; give a map's EPSG:N, its WKT or its .prj file`,
  );
}

function workable(system: System | undefined, name = ''): System {
  if (system) return system;
  throw new InputError(`${name} is a local system, or one whose projection Meshwright cannot compute`);
}

/** A map has z up. A y that is only the habit of a mesh's format says nothing against that. */
async function upright({ job, up, isUpGuessed }: ToolContext, data: LayerData): Promise<LayerData> {
  const turn = isUpGuessed ? undefined : motionBetween({ units: 'unknown', up }, { units: 'unknown', up: 'z' });
  return turn ? moveData(job, data, turn) : data;
}

/** Units that a layer has apart from any system are not relabelled. */
function checkUnits({ crs, units }: Frame, name: string, wanted: Frame['units']): void {
  const agrees = units === wanted || (units === 'ft' && wanted === 'us-ft');
  if (crs || agrees || units === 'unknown' || wanted === 'unknown') return;
  throw new InputError(
    `the layer is in ${units}, but ${name} is in ${wanted}; convert it, or correct the units that it was opened with`,
  );
}

/** A target that says nothing of heights keeps their datum, in its own unit. */
function withHeightsOf({ heights }: System, to: System, wanted: CoordinateSystem): CoordinateSystem {
  const { horizontal } = partsOfWkt(wanted.wkt);
  if (to.heights || typeof heights !== 'object' || !horizontal) return wanted;
  return registered(joinedSystem(horizontal, heightsIn(unitOfHeights(to), heights)));
}

function unitOfHeights({ crs, heightUnit }: System): number {
  return (crs && heightUnitOf(crs)) ?? heightUnit;
}

function frameIn(crs: CoordinateSystem): Frame {
  return { units: unitsIn(crs), up: 'z', crs };
}
