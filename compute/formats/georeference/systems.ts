// Coordinate systems that points can be converted between. proj4 does the map projections.

import proj4 from 'proj4';
import { mention } from '../../core/mentions.ts';
import { type CoordinateSystem, parseCoordinateSystem } from '../../geometry/coordinate-system.ts';
import { datumNamesOf, isSameDatum, isSameMap } from '../../geometry/same-system.ts';
import { add, scale, type Vec3 } from '../../geometry/vector.ts';
import { flatTextOf, isEarthCentred, isGeographic, partsOfWkt, unitOf, type WktNode } from '../../geometry/wkt.ts';
import {
  type Datum,
  DEGREE,
  datumObstacle,
  datumOf,
  datumShift,
  type Ellipsoid,
  earthCentredOf,
  geographicOf,
  type PointMap,
  WGS84_ELLIPSOID,
} from './datums.ts';
import { epsgEntry } from './epsg.ts';
import type { Grids } from './grids.ts';
import { registered } from './registered.ts';

export interface System {
  name: string;
  /** Absent for a PROJ string. */
  crs?: CoordinateSystem;
  kind: 'map' | 'degrees' | 'earth-centred';
  datum: Datum;
  /** Metres in one unit of a map's x and y, and in one of z. */
  unit: number;
  heightUnit: number;
  /** What z is above, where the system says: the ellipsoid, or a geoid. */
  heights?: 'ellipsoid' | WktNode;
  /** To and from longitude and latitude on its own datum, in degrees, and height in metres. NaN where there is none. */
  toGeographic: PointMap;
  fromGeographic: PointMap;
}

type Point = { x: number; y: number };

interface Projection extends Ellipsoid {
  projName: string;
  axis: string;
  to_meter?: number;
  from_greenwich?: number;
  forward(point: Point): Point | null;
  inverse(point: Point): Point | null;
}

const NOWHERE = { x: Number.NaN, y: Number.NaN };

/** Takes WKT, a PROJ string or "EPSG:n". Undefined for a local system, and for one that proj4 cannot work with. */
export function systemOf(text: string | undefined): System | undefined {
  const parsed = text === undefined ? undefined : parseCoordinateSystem(text);
  if (parsed) return systemOfCrs(parsed);
  const definition = text?.trim() ?? '';
  const projection = definition.startsWith('+') ? projectionOf(definition) : undefined;
  return projection && systemOfProjection(definition, projection, datumOf(definition, projection));
}

export function systemOfCrs(given: CoordinateSystem): System | undefined {
  const crs = registered(given);
  const { horizontal, vertical } = partsOfWkt(crs.wkt);
  if (!horizontal || (crs.verticalEpsg && !vertical)) return undefined;
  if (isGeographic(horizontal) && Math.abs((unitOf(horizontal) ?? DEGREE) / DEGREE - 1) > 1e-6) return undefined;
  const entry = epsgEntry(crs.epsg);
  const usual = partsOfWkt(entry?.wkt).horizontal;
  // The registry's PROJ string is the surer, unless the text was edited and kept its code.
  const isEdited = !usual || !isSameMap(horizontal, usual);
  // proj4 misreads ESRI's wording of a polar map.
  if (isEdited && /PROJECTION\["Stereographic_\w+_Pole/.test(horizontal.text)) return undefined;
  const words = isEarthCentred(horizontal) ? '+proj=geocent +datum=WGS84' : flatTextOf(horizontal);
  const projection = (isEdited ? projectionOf(words) : undefined) ?? projectionOf(entry?.proj4);
  if (!projection) return undefined;
  const datum = datumOf(crs.wkt ?? '', projection, horizontal, entry);
  const system = systemOfProjection(crs.name, projection, datum, unitOf(vertical));
  const isEllipsoidal = vertical ? /ellipsoid/i.test(vertical.text) : entry?.is3d;
  const geoid = vertical && (crs.verticalEpsg || datumNamesOf(vertical).length > 0) ? vertical : undefined;
  return { ...system, crs, heights: system.heights ?? (isEllipsoidal ? 'ellipsoid' : geoid) };
}

function projectionOf(definition: string | null | undefined): Projection | undefined {
  try {
    const projection = definition ? (proj4.Proj(definition) as unknown as Projection) : undefined;
    return projection?.projName && projection.axis !== 'swu' ? projection : undefined;
  } catch {
    return undefined;
  }
}

function systemOfProjection(name: string, projection: Projection, datum: Datum, statedHeightUnit?: number): System {
  const meridian = (projection.from_greenwich ?? 0) / DEGREE;
  if (projection.projName === 'geocent') {
    const toGeographic: PointMap = (point) => geographicOf(datum, point);
    const fromGeographic: PointMap = (point) => earthCentredOf(datum, point);
    return {
      name,
      kind: 'earth-centred',
      datum,
      unit: 1,
      heightUnit: 1,
      heights: 'ellipsoid',
      toGeographic,
      fromGeographic,
    };
  }
  if (projection.projName === 'longlat') return inDegrees(name, datum, meridian, statedHeightUnit);
  const unit = projection.to_meter ?? 1;
  const heightUnit = statedHeightUnit ?? unit;
  // Southern Africa's maps count west and south.
  const step = projection.axis === 'wsu' ? -unit : unit;
  return {
    name,
    kind: 'map',
    datum,
    unit,
    heightUnit,
    toGeographic(point) {
      const { x, y } = projection.inverse({ x: point[0] * step, y: point[1] * step }) ?? NOWHERE;
      return [x / DEGREE + meridian, y / DEGREE, point[2] * heightUnit];
    },
    fromGeographic(point) {
      const { x, y } = projection.forward({ x: (point[0] - meridian) * DEGREE, y: point[1] * DEGREE }) ?? NOWHERE;
      return [x / step, y / step, point[2] / heightUnit];
    },
  };
}

function inDegrees(name: string, datum: Datum, meridian = 0, heightUnit = 1): System {
  return {
    name,
    kind: 'degrees',
    datum,
    unit: 1,
    heightUnit,
    toGeographic: ([x, y, z]) => [
      x + meridian,
      Math.abs(x) <= 360 && Math.abs(y) <= 90 ? y : Number.NaN,
      z * heightUnit,
    ],
    fromGeographic: ([x, y, z]) => [x - meridian, y, z / heightUnit],
  };
}

export const WGS84 = inDegrees('WGS 84', { name: 'WGS 84', ...WGS84_ELLIPSOID });

/** The longitudes, latitudes and heights above the ellipsoid that a map is made from. */
export function geographicBaseOf({ datum }: System = WGS84): System {
  return { ...inDegrees(datum.name, datum), heights: 'ellipsoid' };
}

/** The geoid that a conversion's heights start from, or end on, if that is not the other side's too. */
function geoidsBetween(from: System, to: System, { geoid }: Grids): (WktNode | undefined)[] {
  const [first, second] = [from, to].map(({ heights }) => (typeof heights === 'object' ? heights : undefined));
  // A target that says nothing of heights keeps them, unless a geoid is given to take them off.
  const isKept = (!to.heights && !geoid) || (first && second && isSameDatum(first, second));
  return isKept ? [] : [first, second];
}

/** Why heights would be metres off after a conversion. */
export function heightObstacle(from: System, to: System, grids: Grids = {}): string | undefined {
  const [first, second] = geoidsBetween(from, to, grids).map((geoid) => geoid?.values[0]);
  if (first && second)
    return `heights go from ${first} to ${second} only by way of the ellipsoid, with each one's geoid in turn`;
  if (grids.geoid) return first || second ? undefined : 'a geoid was given, but the heights do not go to or from one';
  if (!first && !second) return undefined;
  const start = first ?? (from.heights ? 'the ellipsoid' : 'an unstated datum');
  return `heights need a geoid's grid to go from ${start} to ${second ?? 'the ellipsoid'}; give its GTX or GeoTIFF file with ${mention('geoid')}`;
}

/** Why a conversion would give a place that is metres off. */
export function obstacleBetween(from: System, to: System, grids: Grids = {}): string | undefined {
  return datumObstacle(from.datum, to.datum, grids.datum) ?? heightObstacle(from, to, grids);
}

/** It leaves out any step that `obstacleBetween` names. A point that has no place in the second system becomes NaN. */
export function conversion(from: System, to: System, grids: Grids = {}): PointMap {
  const shift = datumShift(from.datum, to.datum, grids.datum);
  const [first, second] = geoidsBetween(from, to, grids);
  const [geoid, sign] = [grids.geoid, Number(Boolean(first)) - Number(Boolean(second))];
  // Only a height above the ellipsoid changes with the datum.
  const isSpatial =
    [from, to].some(({ kind }) => kind === 'earth-centred') ||
    (from.heights === 'ellipsoid' && to.heights === 'ellipsoid');
  return (point) => {
    const before = from.toGeographic(point);
    const after = shift(before);
    const [longitude, latitude] = sign < 0 ? before : after;
    const height =
      (isSpatial && sign === 0 ? after : before)[2] + (geoid && sign ? sign * geoid(longitude, latitude) : 0);
    return to.fromGeographic([after[0], after[1], height]);
  };
}

/** From metres east, north and up of a WGS 84 longitude, latitude and height. */
export function geographicOfTopocentric(origin: Vec3): PointMap {
  const centre = earthCentredOf(WGS84_ELLIPSOID, origin);
  const [longitude, latitude] = scale(origin, DEGREE);
  const outward: Vec3 = [Math.cos(longitude), Math.sin(longitude), 0];
  const east: Vec3 = [-outward[1], outward[0], 0];
  const north = add(scale(outward, -Math.sin(latitude)), [0, 0, Math.cos(latitude)]);
  const up = add(scale(outward, Math.cos(latitude)), [0, 0, Math.sin(latitude)]);
  return ([x, y, z]) =>
    geographicOf(WGS84_ELLIPSOID, [scale(east, x), scale(north, y), scale(up, z)].reduce(add, centre));
}
