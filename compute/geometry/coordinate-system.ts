import type { Bounds } from './bounds.ts';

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

interface WktNode {
  keyword: string;
  /** Quoted text and bare words, in order. */
  values: string[];
  children: WktNode[];
}

const HORIZONTAL = /^(PROJCS|GEOGCS|GEOCCS|PROJCRS|PROJECTEDCRS|GEOGCRS|GEOGRAPHICCRS|GEODCRS|GEODETICCRS)$/;
const VERTICAL = /^(VERT_CS|VERTCS|VERTCRS|VERTICALCRS)$/;
const MAX_WKT_DEPTH = 32;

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
  const epsg = epsgOf(nodes.find(({ keyword }) => HORIZONTAL.test(keyword)));
  const verticalEpsg = epsgOf(nodes.find(({ keyword }) => VERTICAL.test(keyword)));
  const name = nodes.find(({ values }) => values[0])?.values[0] ?? 'unnamed';
  return { name, ...(epsg && { epsg }), ...(verticalEpsg && { verticalEpsg }), wkt };
}

/** One line that `parseCoordinateSystem` reads back. */
export function coordinateSystemText({ wkt, epsg = 0, verticalEpsg }: CoordinateSystem): string {
  return wkt ?? systemOfEpsg(epsg, verticalEpsg).name;
}

/** Codes decide where both have one, since programs word the same system differently. */
export function isSameSystem(a: CoordinateSystem, b: CoordinateSystem): boolean {
  if (a.verticalEpsg && b.verticalEpsg && a.verticalEpsg !== b.verticalEpsg) return false;
  if (a.epsg && b.epsg) return a.epsg === b.epsg;
  if (!a.wkt || !b.wkt) return false;
  return projectionOf(a.wkt) === projectionOf(b.wkt);
}

/** The numbers that define a projection, without the names and codes round them. */
function projectionOf(wkt: string): string {
  return parseWkt(wkt)
    .filter(({ keyword }) => /^(SPHEROID|ELLIPSOID|PARAMETER|UNIT)$/.test(keyword))
    .map(({ values }) => Number(values[1]).toPrecision(9))
    .filter((value, index, all) => all.indexOf(value) === index)
    .sort()
    .join();
}

/** The length unit's name, if the system is a projected one. */
export function lengthUnitOf({ wkt = '' }: CoordinateSystem): string | undefined {
  const projected = parseWkt(wkt).find(({ keyword }) => keyword.startsWith('PROJ') && HORIZONTAL.test(keyword));
  const parts = projected?.children.flatMap((child) => (child.keyword === 'AXIS' ? child.children : [child]));
  return parts?.find(({ keyword }) => keyword === 'UNIT' || keyword === 'LENGTHUNIT')?.values[0];
}

/** Whether x and y are longitudes and latitudes. */
export function isInDegrees(crs: CoordinateSystem | undefined, bounds: Bounds | null): boolean {
  if (!crs || !bounds || [bounds.min, bounds.max].some(([x, y]) => Math.abs(x) > 360 || Math.abs(y) > 90)) return false;
  if (crs.wkt) return /GEO[GD]/.test(crs.wkt) && !/PROJ/.test(crs.wkt);
  // A bare code does not say which kind of system it is, but these ranges hold only map projections.
  const { epsg = 0 } = crs;
  return epsg >= 3819 && epsg < 20_000 && epsg !== 3857;
}

function epsgOf(node: WktNode | undefined): number | undefined {
  const authority = node?.children.find(
    ({ keyword, values }) => (keyword === 'AUTHORITY' || keyword === 'ID') && /^epsg$/i.test(values[0]),
  );
  const code = Number(authority?.values[1]);
  return Number.isInteger(code) && code > 0 ? code : undefined;
}

/** Every node, each before its children. Empty if the text is not well-known text. */
function parseWkt(text: string): WktNode[] {
  if (!/^[A-Z_]*(CS|CRS)\s*\[/i.test(text)) return [];
  const nodes: WktNode[] = [];
  const open: WktNode[] = [];
  for (const [token, word, bracket] of text.matchAll(/"[^"]*"|([^\s,"[\]]+)\s*(\[?)|\]/g)) {
    if (token === ']') open.pop();
    else if (!bracket) open.at(-1)?.values.push(word ?? token.slice(1, -1));
    else {
      const node = { keyword: word.toUpperCase(), values: [], children: [] };
      open.at(-1)?.children.push(node);
      nodes.push(node);
      if (open.push(node) > MAX_WKT_DEPTH) return [];
    }
  }
  return nodes;
}
