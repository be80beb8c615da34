// Fills in what a file leaves out of its coordinate system: the words for a code, or the code for words.
import {
  type CoordinateSystem,
  coordinateSystemText,
  parseCoordinateSystem,
  systemOfEpsg,
} from '../../geometry/coordinate-system.ts';
import { isSameDatum } from '../../geometry/same-system.ts';
import { flatTextOf, METRES_IN, partsOfWkt, unitOf, type WktNode } from '../../geometry/wkt.ts';
import { epsgEntry, findEpsgEntry, identify } from './epsg.ts';

/** EPSG's units of length, by their codes. */
export const LENGTH_UNITS: Record<number, [name: string, metres: number] | undefined> = {
  9001: ['metre', METRES_IN.metre],
  9002: ['foot', METRES_IN.foot],
  9003: ['US survey foot', METRES_IN.surveyFoot],
};

export function unitText(metres: number): string {
  const [code, unit] = Object.entries(LENGTH_UNITS).find(([, known]) => known?.[1] === metres) ?? [];
  return unit ? `UNIT["${unit[0]}",${metres},AUTHORITY["EPSG","${code}"]]` : `UNIT["unknown",${metres}]`;
}

const identified = new Map<string, number | undefined>();

/** The system with its name, well-known text and code, as far as the registry knows them. */
export function registered(crs: CoordinateSystem): CoordinateSystem {
  const wkt = crs.wkt ?? epsgEntry(crs.epsg)?.wkt;
  const { horizontal, vertical } = partsOfWkt(wkt);
  if (!wkt || !horizontal) return crs;
  const heights = vertical ? undefined : epsgEntry(crs.verticalEpsg)?.wkt;
  if (heights) return registered({ ...crs, ...joinedSystem(horizontal, partsOfWkt(heights).vertical) });
  if (!crs.wkt) return { ...crs, ...parseCoordinateSystem(wkt) };
  if (crs.epsg) return crs;
  if (!identified.has(wkt)) identified.set(wkt, identify(horizontal)?.code);
  const epsg = identified.get(wkt);
  return epsg ? { ...crs, epsg } : crs;
}

export function joinedSystem(horizontal: WktNode, vertical: WktNode | undefined): CoordinateSystem {
  const flat = flatTextOf(horizontal);
  const keyword = horizontal.keyword.endsWith('CRS') ? 'COMPOUNDCRS' : 'COMPD_CS';
  const wkt = vertical
    ? `${keyword}["${horizontal.values[0]} + ${vertical.values[0]}",${flat},${vertical.text}]`
    : flat;
  return parseCoordinateSystem(wkt) as CoordinateSystem;
}

/** Heights above the same datum, or above an unknown one, in a unit of so many metres. */
export function heightsIn(metres: number, vertical?: WktNode): WktNode | undefined {
  if (vertical && unitOf(vertical) === metres) return vertical;
  const datum = vertical?.children.find(({ keyword }) => keyword.endsWith('DATUM'));
  const twin =
    vertical &&
    datum?.values[0] &&
    findEpsgEntry(['"wkt":"VERT_CS', datum.values[0], ',UP]'], ({ wkt }) => {
      const other = partsOfWkt(wkt).vertical as WktNode;
      return unitOf(other) === metres && isSameDatum(vertical, other);
    });
  if (twin) return partsOfWkt(twin.wkt).vertical;
  const name = datum?.values[0] ?? 'unknown';
  return partsOfWkt(`VERT_CS["${name} height",VERT_DATUM["${name}",2005],${unitText(metres)},AXIS["Up",UP]]`).vertical;
}

/** The same system, once its heights have been converted to a unit of so many metres. */
export function withHeightsIn(crs: CoordinateSystem, metres: number): CoordinateSystem {
  const { horizontal, vertical } = partsOfWkt(crs.wkt);
  return horizontal ? registered(joinedSystem(horizontal, heightsIn(metres, vertical))) : crs;
}

/** The codes, where they say all that the text does. */
export function shortestTextOf(crs: CoordinateSystem): string {
  const bare = crs.epsg ? systemOfEpsg(crs.epsg, crs.verticalEpsg) : undefined;
  return bare && registered(bare).wkt === crs.wkt ? bare.name : coordinateSystemText(crs);
}
