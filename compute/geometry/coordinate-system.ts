import type { Bounds } from './bounds.ts';
import { epsgOf, isGeographic, lengthUnitOfWkt, parseWkt, partsOfWkt, unitOf } from './wkt.ts';

/** What a file says of the map that its coordinates are on. It has an EPSG code, well-known text, or both. */
export interface CoordinateSystem {
  /** For people: "WGS 84 / UTM zone 17N", or "EPSG:32617". */
  name: string;
  /** Of the horizontal system. */
  epsg?: number;
  /** Of the heights. */
  verticalEpsg?: number;
  wkt?: string;
}

/** Of a table that calls its columns so, and names no datum. */
export const LONGITUDE_LATITUDE: CoordinateSystem = {
  name: 'longitude and latitude',
  wkt: 'GEOGCS["longitude and latitude",DATUM["unknown",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]]',
};

export function systemOfEpsg(epsg: number, verticalEpsg?: number): CoordinateSystem {
  return { name: `EPSG:${epsg}${verticalEpsg ? `+${verticalEpsg}` : ''}`, epsg, ...(verticalEpsg && { verticalEpsg }) };
}

/** Reads well-known text of either version, or "EPSG:32617" with an optional "+5703". Undefined for anything else. */
export function parseCoordinateSystem(text: string): CoordinateSystem | undefined {
  const code = /^\s*EPSG:+(\d{1,9})(?:\+(\d{1,9}))?\s*$/i.exec(text);
  if (code) return systemOfEpsg(Number(code[1]), Number(code[2]) || undefined);
  const wkt = text.replace(/\s*[\r\n]\s*/g, '').trim();
  const nodes = parseWkt(wkt);
  if (nodes.length === 0) return undefined;
  const { horizontal, vertical } = partsOfWkt(wkt);
  const [epsg, verticalEpsg] = [epsgOf(horizontal), epsgOf(vertical)];
  const name = nodes.find(({ values }) => values[0])?.values[0] ?? 'unnamed';
  return { name, ...(epsg && { epsg }), ...(verticalEpsg && { verticalEpsg }), wkt };
}

/** One line that `parseCoordinateSystem` reads back. */
export function coordinateSystemText({ wkt, epsg = 0, verticalEpsg }: CoordinateSystem): string {
  return wkt ?? systemOfEpsg(epsg, verticalEpsg).name;
}

/** Metres in one unit of z: that of the system's heights, or else that of its x and y. */
export function heightUnitOf({ wkt }: CoordinateSystem): number | undefined {
  return unitOf(partsOfWkt(wkt).vertical) ?? lengthUnitOfWkt(wkt);
}

/** How `info`, the library and Reproject report a system. */
export type SystemSummary = { name: string; epsg: number | null };

export function summaryOfSystem(crs: CoordinateSystem | undefined): SystemSummary | null {
  return crs ? { name: crs.name, epsg: crs.epsg ?? null } : null;
}

/** "WGS 84 / UTM zone 17N (EPSG:32617)". */
export function systemInWords({ name, epsg }: CoordinateSystem | SystemSummary): string {
  return epsg && !name.startsWith('EPSG:') ? `${name} (EPSG:${epsg})` : name;
}

/** Whether x and y are longitudes and latitudes. */
export function isInDegrees(crs: CoordinateSystem | undefined, bounds: Bounds | null): boolean {
  if (!crs || !bounds || [bounds.min, bounds.max].some(([x, y]) => Math.abs(x) > 360 || Math.abs(y) > 90)) return false;
  const { horizontal } = partsOfWkt(crs.wkt);
  if (crs.wkt) return horizontal !== undefined && isGeographic(horizontal);
  // A bare code does not say which kind of system it is, but these ranges hold only map projections.
  const { epsg = 0 } = crs;
  return epsg >= 3819 && epsg < 20_000 && epsg !== 3857;
}
