// Datums, and the shifts between them that can be trusted.

import { mention } from '../../core/mentions.ts';
import { datumNamesOf, isSameDatum } from '../../geometry/same-system.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { epsgOf, GEOGRAPHIC, nodesIn, partsOfWkt, type WktNode } from '../../geometry/wkt.ts';
import { DATUM_SHIFTS, isBeyondItsShift, UNSHIFTABLE_DATUMS } from './datum-shifts.ts';
import { type EpsgEntry, epsgEntry, identify } from './epsg.ts';
import type { DatumGrid } from './grids.ts';

export type PointMap = (point: Vec3) => Vec3;

export interface Ellipsoid {
  /** The semi-major axis, and the square of the eccentricity. */
  a: number;
  es: number;
}

export interface Datum extends Ellipsoid {
  name: string;
  /** The system that it is the datum of. */
  node?: WktNode;
  /** To WGS 84, as TOWGS84 has it: metres, seconds of arc and parts per million. Absent where there is no shift. */
  helmert?: readonly number[];
  /** Why it cannot be shifted to WGS 84 without a grid. */
  lack?: string;
}

export const DEGREE = Math.PI / 180;
const WGS84_AXIS = 6_378_137;
/** These follow no plate, so their shift to a national datum grows by centimetres a year. */
const GLOBAL_FRAME = /^(ITRF|IG[Sb]\d|WGS 84 \()/;
/** EPSG:8048. The registry has both datums equal to WGS 84, though Australia moved 1.8 m between them. */
const GDA94_TO_GDA2020 = [0.06155, -0.01087, -0.04019, 0.0394924, 0.0327221, 0.0328979, -0.009994];

function helmertIn(definition: string | null | undefined): number[] | undefined {
  const terms = /(?:\+towgs84=|TOWGS84\s*\[)([-+\d.eE,\s]*\d)/.exec(definition ?? '')?.[1].split(',');
  return terms && Array.from({ length: 7 }, (_, index) => Number(terms[index] ?? 0));
}

/** The datum of a system, from its own words and from the registry. `ellipsoid` serves where the words give none. */
export function datumOf(definition: string, ellipsoid: Ellipsoid, node?: WktNode, own?: EpsgEntry): Datum {
  const [geographic] = nodesIn(node, GEOGRAPHIC);
  const [, a = ellipsoid.a, inverse] = nodesIn(node, /^(SPHEROID|ELLIPSOID)$/)[0]?.values.map(Number) ?? [];
  const es = inverse === undefined ? ellipsoid.es : inverse && (2 - 1 / inverse) / inverse;
  const datum = { name: (geographic ?? node)?.values[0] ?? definition, node, a, es };
  const isModern = Math.abs(a - WGS84_AXIS) < 0.5;
  const entry = own ?? epsgEntry(epsgOf(geographic)) ?? (geographic && identify(geographic));
  const code = epsgOf(nodesIn(partsOfWkt(entry?.wkt).horizontal, GEOGRAPHIC)[0]) ?? 0;
  const [stated, usual, known] = [helmertIn(definition), helmertIn(entry?.proj4), DATUM_SHIFTS[code]];
  // Programs copy a default shift into their files, which is no surveyor's word on the site.
  const isCopied = stated?.slice(0, 3).every((term, index) => Math.abs(term - (usual?.[index] ?? Infinity)) < 1e-3);
  if (stated?.some(Boolean) && !isCopied) return { ...datum, helmert: stated };
  const isUnknown = UNSHIFTABLE_DATUMS.includes(code) || isBeyondItsShift(code, entry?.bbox);
  if (known && !isUnknown) return { ...datum, helmert: known };
  if (isModern && !isUnknown && !usual?.slice(0, 3).some((metres) => Math.abs(metres) > 2)) return datum;
  const grid = /\+nadgrids="?([^@+]\S*\.gsb)/i.exec(entry?.proj4 ?? '')?.[1];
  return { ...datum, lack: grid ? `needs a grid, such as ${grid}` : 'is not known to within 2 m' };
}

export function isOneDatum(from: Datum, to: Datum): boolean {
  const isNamed = ({ node }: Datum): boolean => node !== undefined && datumNamesOf(node).length > 0;
  if (from.node && to.node && isNamed(from) && isNamed(to)) return isSameDatum(from.node, to.node);
  return from.a === to.a && Math.abs(from.es - to.es) < 1e-10 && String(from.helmert) === String(to.helmert);
}

/** The datum that a grid is for: one that has no shift without it, or else one whose shift it refines. */
function griddedOf(datums: Datum[], { axes }: DatumGrid): Datum | undefined {
  const fitting = datums.filter(({ a }) => Math.abs(a - axes[0]) < 1 && Math.abs(axes[1] - WGS84_AXIS) < 1);
  return fitting.find(({ lack }) => lack) ?? fitting.find(({ helmert }) => helmert);
}

/** Why points would be metres off if they were taken from one datum to the other. */
export function datumObstacle(from: Datum, to: Datum, grid?: DatumGrid): string | undefined {
  if (isOneDatum(from, to)) return undefined;
  const gridded = grid && griddedOf([from, to], grid);
  if (grid && !gridded) return `the grid is not one from ${from.name} or ${to.name} to a datum like WGS 84`;
  const lacking = [from, to].find((datum) => datum.lack && datum !== gridded);
  if (lacking)
    return `the shift of the datum ${lacking.name} ${lacking.lack}; give its NTv2 file with ${mention('grid')}, or the system with its own TOWGS84`;
  const isFixed = ({ name }: Datum): boolean => !GLOBAL_FRAME.test(name) && !/WGS.?(19)?84/.test(name);
  if ((GLOBAL_FRAME.test(from.name) && isFixed(to)) || (GLOBAL_FRAME.test(to.name) && isFixed(from)))
    return `the shift from the datum ${from.name} to ${to.name} depends on the date of the survey, and is not known`;
  return undefined;
}

/** Takes longitude, latitude and height from one datum to another. A shift that is lacking is left out. */
export function datumShift(from: Datum, to: Datum, grid?: DatumGrid): PointMap {
  if (isOneDatum(from, to)) return (point) => point;
  const names = [from, to].map(({ node }) => (node ? datumNamesOf(node) : []));
  // NAD83's versions lie nearer to each other than their shifts to WGS 84 would put them.
  if (names.every((own) => own.some((name) => name.startsWith('nad83')))) return (point) => point;
  const australian = names.findIndex((own, side) => own.includes('gda94') && names[1 - side].includes('gda2020'));
  const gridded = grid && griddedOf([from, to], grid);
  const [forward, back] = [from, to].map((datum, side): PointMap => {
    if (grid && datum === gridded) return side === 0 ? shiftedBy(grid) : unshiftedBy(grid);
    const helmert = side === australian ? GDA94_TO_GDA2020 : datum.helmert;
    return helmert ? helmertShift(datum, helmert, side === 1) : (point) => point;
  });
  return (point) => back(forward(point));
}

function shiftedBy({ shiftAt }: DatumGrid): PointMap {
  return ([longitude, latitude, height]) => {
    const [east, north] = shiftAt(longitude, latitude);
    return [longitude + east, latitude + north, height];
  };
}

function unshiftedBy({ shiftAt }: DatumGrid): PointMap {
  return ([longitude, latitude, height]) => {
    let [east, north] = [0, 0];
    for (let pass = 0; pass < 4; pass++) [east, north] = shiftAt(longitude - east, latitude - north);
    return [longitude - east, latitude - north, height];
  };
}

export const WGS84_ELLIPSOID: Ellipsoid = { a: WGS84_AXIS, es: (2 - 1 / 298.257223563) / 298.257223563 };

/** The position vector transformation, EPSG method 9606, to WGS 84 or back. */
function helmertShift(datum: Ellipsoid, terms: readonly number[], isInverse: boolean): PointMap {
  const [tx, ty, tz, sx = 0, sy = 0, sz = 0, ppm = 0] = terms;
  const [rx, ry, rz] = [sx, sy, sz].map((seconds) => ((isInverse ? -seconds : seconds) * DEGREE) / 3600);
  const factor = 1 + ppm / 1e6;
  const turned = (x: number, y: number, z: number): Vec3 => [
    x - rz * y + ry * z,
    rz * x + y - rx * z,
    rx * y - ry * x + z,
  ];
  if (isInverse) {
    return (point) => {
      const [x, y, z] = earthCentredOf(WGS84_ELLIPSOID, point);
      return geographicOf(datum, turned((x - tx) / factor, (y - ty) / factor, (z - tz) / factor));
    };
  }
  return (point) => {
    const [x, y, z] = turned(...earthCentredOf(datum, point));
    return geographicOf(WGS84_ELLIPSOID, [factor * x + tx, factor * y + ty, factor * z + tz]);
  };
}

export function earthCentredOf({ a, es }: Ellipsoid, [longitude, latitude, height]: Vec3): Vec3 {
  const sine = Math.sin(latitude * DEGREE);
  const normal = a / Math.sqrt(1 - es * sine * sine);
  const radius = (normal + height) * Math.cos(latitude * DEGREE);
  return [
    radius * Math.cos(longitude * DEGREE),
    radius * Math.sin(longitude * DEGREE),
    (normal * (1 - es) + height) * sine,
  ];
}

/** Bowring's formula, which is good to a micrometre at any height that is flown. */
export function geographicOf({ a, es }: Ellipsoid, [x, y, z]: Vec3): Vec3 {
  const [radius, b] = [Math.sqrt(x * x + y * y), a * Math.sqrt(1 - es)];
  const reduced = Math.atan2(z * a, radius * b);
  const latitude = Math.atan2(
    z + (es / (1 - es)) * b * Math.sin(reduced) ** 3,
    radius - es * a * Math.cos(reduced) ** 3,
  );
  const sine = Math.sin(latitude);
  const height = radius * Math.cos(latitude) + z * sine - a * Math.sqrt(1 - es * sine * sine);
  return [Math.atan2(y, x) / DEGREE, latitude / DEGREE, height];
}
