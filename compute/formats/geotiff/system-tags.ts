// A coordinate system as GeoTIFF's keys.
import { type CoordinateSystem, heightUnitOf, parseCoordinateSystem } from '../../geometry/coordinate-system.ts';
import { type Frame, MICROMETRES, type Units, unitsOfLength } from '../../geometry/frame.ts';
import { isSameMap } from '../../geometry/same-system.ts';
import { flatTextOf, isGeographic, lengthUnitOfWkt, partsOfWkt } from '../../geometry/wkt.ts';
import { epsgEntry } from '../georeference/epsg.ts';
import {
  GEOGRAPHIC_MODEL,
  KEYS,
  lengthUnitOfKeys,
  PROJECTED_MODEL,
  systemOfKeys,
  USER_DEFINED,
  withHeightsOfKeys,
} from '../georeference/geo-keys.ts';
import { LENGTH_UNITS, registered } from '../georeference/registered.ts';
import type { Tags } from './directory.ts';

const [DIRECTORY, DOUBLES, TEXTS] = [34735, 34736, 34737];
const [RASTER_TYPE, CITATION, PROJECTED_CITATION] = [1025, 1026, 3073];
const [CELL_IS_AREA, CELL_IS_POINT] = [1, 2];
/** How ArcGIS and GDAL keep a system that has no code: as well-known text in a citation. */
const WKT_MARK = 'ESRI PE String = ';

type Keys = Record<number, number | string | undefined>;

function codeOfUnit(metres = 0): number | undefined {
  const isSame = (unit = 0): boolean => Math.abs(unit / metres - 1) < 1e-7;
  return Number(Object.entries(LENGTH_UNITS).find(([, unit]) => isSame(unit?.[1]))?.[0]) || undefined;
}

function keysOfSystem(given: CoordinateSystem): Keys {
  const crs = registered(given);
  const { horizontal, vertical } = partsOfWkt(crs.wkt);
  const heights = (vertical || crs.verticalEpsg) && {
    [KEYS.vertical]: crs.verticalEpsg ?? USER_DEFINED,
    [KEYS.verticalUnits]: codeOfUnit(heightUnitOf(crs)),
  };
  const usual = partsOfWkt(epsgEntry(crs.epsg)?.wkt).horizontal;
  // A key holds 16 bits, and a text may have been edited and kept its code.
  const isCoded = crs.epsg && crs.epsg < USER_DEFINED && (!horizontal || !usual || isSameMap(horizontal, usual));
  if (isCoded && horizontal && isGeographic(horizontal))
    return { [KEYS.model]: GEOGRAPHIC_MODEL, [KEYS.geographic]: crs.epsg, ...heights };
  if (isCoded) return { [KEYS.model]: PROJECTED_MODEL, [KEYS.projected]: crs.epsg, ...heights };
  return {
    [KEYS.model]: USER_DEFINED,
    [PROJECTED_CITATION]: horizontal ? WKT_MARK + flatTextOf(horizontal) : crs.name,
    [KEYS.units]: codeOfUnit(lengthUnitOfWkt(crs.wkt)),
    ...heights,
  };
}

function keysOfUnits(units: Units): Keys {
  const code = units === 'unknown' ? undefined : codeOfUnit(MICROMETRES[units] / 1e6);
  return code ? { [CITATION]: 'local', [KEYS.units]: code } : {};
}

export function systemTags({ crs, units = 'unknown' }: Partial<Frame>): Tags {
  const keys = crs ? keysOfSystem(crs) : keysOfUnits(units);
  if (Object.keys(keys).length === 0) return {};
  let texts = '';
  const entries = Object.entries({ ...keys, [RASTER_TYPE]: CELL_IS_AREA }).flatMap(([key, value]) => {
    if (typeof value !== 'string') return value === undefined ? [] : [Number(key), 0, 1, value];
    const text = `${value.replace(/[^ -{]/g, '_')}|`;
    texts += text;
    return [Number(key), TEXTS, text.length, texts.length - text.length];
  });
  // GDAL reads the keys for heights only from revision 1.1.
  return { [DIRECTORY]: Uint16Array.of(1, 1, 1, entries.length / 4, ...entries), [TEXTS]: texts };
}

export interface StatedSystem extends Partial<Frame> {
  /** Whether the tags place the middle of a cell, and not its corner. */
  isCellPoint: boolean;
}

export function systemOfTags(
  directory: ArrayLike<number> = [],
  doubles: ArrayLike<number> = [],
  texts = '',
): StatedSystem {
  const keys = new Map<number, number>();
  for (let at = 4; at + 3 < directory.length; at += 4) {
    const [place, value] = [directory[at + 1], directory[at + 3]];
    if (place !== TEXTS) keys.set(directory[at], place === DOUBLES ? doubles[value] : value);
  }
  const [, wkt] = texts.split(WKT_MARK);
  const isCoded = (keys.get(KEYS.projected) ?? 0) % USER_DEFINED > 0;
  const cited = wkt && !isCoded ? parseCoordinateSystem(wkt.split('|')[0]) : undefined;
  const crs = cited ? withHeightsOfKeys(cited, keys) : systemOfKeys(keys);
  const units = crs ? 'unknown' : unitsOfLength(lengthUnitOfKeys(keys));
  return { crs, ...(units !== 'unknown' && { units }), isCellPoint: keys.get(RASTER_TYPE) === CELL_IS_POINT };
}
