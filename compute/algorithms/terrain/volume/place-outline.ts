import { InputError } from '../../../core/errors.ts';
import type { Job } from '../../../core/job.ts';
import { coordinate } from '../../../core/wording.ts';
import type { Outline } from '../../../formats/curves/outline.ts';
import type { Bounds } from '../../../geometry/bounds.ts';
import { type CoordinateSystem, systemOfEpsg } from '../../../geometry/coordinate-system.ts';
import { type Frame, MICROMETRES } from '../../../geometry/frame.ts';
import type { Pair } from '../../../geometry/raster/raster.ts';
import { boxOfRing, type Ring } from '../../../geometry/ring.ts';
import { isSameSystem } from '../../../geometry/same-system.ts';

const WGS84 = systemOfEpsg(4326);
/** A drawing whose unit is more than this many times off the survey's usually has only its template's unit. */
const TEMPLATE_RATIO = 10;

/**
 * A file's rings on the survey's map, whose bounds from above are `site`. Plain GeoJSON may be in longitudes and
 * latitudes or in the survey's own coordinates, and a drawing may misstate its unit, so the reading that lies on the site wins.
 */
export async function placeOutline(job: Job, outline: Outline, { crs, units }: Frame, site: Bounds): Promise<Ring[]> {
  const { rings } = outline;
  if (outline.crs && crs && !isSameSystem(outline.crs, crs)) return projected(rings, outline.crs, crs);
  const cornersOnSite = (placed: Ring[]): number =>
    placed.flat().filter((corner) => corner.every((value, axis) => value >= site.min[axis] && value <= site.max[axis]))
      .length;
  if (crs && !outline.crs && mayBeDegrees(rings) && !meets(rings, site)) return projected(rings, WGS84, crs);
  if (!outline.units || outline.units === 'unknown' || units === 'unknown' || outline.units === units) return rings;
  const ratio = MICROMETRES[outline.units] / MICROMETRES[units];
  // CAD programs say "feet" for either foot.
  if (Math.abs(ratio - 1) < 1e-5) return rings;
  const scaled = rings.map((ring) => ring.map(([x, y]): Pair => [x * ratio, y * ratio]));
  const lead = cornersOnSite(scaled) - cornersOnSite(rings) || Number(meets(scaled, site)) - Number(meets(rings, site));
  if (lead > 0 || (lead === 0 && Math.abs(Math.log(ratio)) < Math.log(TEMPLATE_RATIO))) return scaled;
  job.warn(`the outline's file gives its units as "${outline.units}", but it is taken to be in the survey's ${units}`);
  return rings;
}

export function mayBeDegrees(rings: Ring[]): boolean {
  const [min, max] = boxOfRing(rings.flat());
  return (
    [min, max].every(([x, y]) => Math.abs(x) <= 180 && Math.abs(y) <= 90) &&
    max.every((end, axis) => end - min[axis] < 1)
  );
}

function meets(rings: Ring[], site: Bounds): boolean {
  const [min, max] = boxOfRing(rings.flat());
  return [0, 1].every((axis) => min[axis] < site.max[axis] && max[axis] > site.min[axis]);
}

export function checkOnSite(rings: Ring[], site: Bounds): void {
  if (meets(rings, site)) return;
  const span = (...ends: number[][]): string =>
    ends.map((end) => end.slice(0, 2).map(coordinate).join(', ')).join(' to ');
  const hint = mayBeDegrees(rings)
    ? '; it seems to be in degrees, and the survey states no coordinate system to bring it to'
    : '';
  throw new InputError(
    `the outline is off the site: it runs from ${span(...boxOfRing(rings.flat()))}, and the survey from ${span(site.min, site.max)}${hint}`,
  );
}

async function projected(rings: Ring[], from: CoordinateSystem, to: CoordinateSystem): Promise<Ring[]> {
  const [{ conversion, systemOfCrs }, { datumObstacle }] = await Promise.all([
    import('../../../formats/georeference/systems.ts'),
    import('../../../formats/georeference/datums.ts'),
  ]);
  const [source, target] = [from, to].map(systemOfCrs);
  const convert =
    source && target && !datumObstacle(source.datum, target.datum, undefined) ? conversion(source, target) : undefined;
  const converted = convert && rings.map((ring) => ring.map(([x, y]) => convert([x, y, 0]).slice(0, 2) as Pair));
  if (converted?.flat(2).every(Number.isFinite)) return converted;
  throw new InputError(
    `the outline is in ${source?.name ?? from.name}, which cannot be converted exactly to the survey's ${to.name}; save it in the survey's system`,
  );
}
