// The coordinate system that GeoTIFF's keys describe, by code or parameter by parameter.
import { type CoordinateSystem, parseCoordinateSystem, systemOfEpsg } from '../../geometry/coordinate-system.ts';
import { GEOGRAPHIC, nodesIn, PROJECTED, partsOfWkt, unitOf, type WktNode } from '../../geometry/wkt.ts';
import { epsgEntry } from './epsg.ts';
import { heightsIn, joinedSystem, LENGTH_UNITS, registered, unitText } from './registered.ts';

export type GeoKeys = ReadonlyMap<number, number>;

export const KEYS = {
  model: 1024,
  geographic: 2048,
  datum: 2050,
  ellipsoid: 2056,
  semiMajorAxis: 2057,
  semiMinorAxis: 2058,
  inverseFlattening: 2059,
  projected: 3072,
  conversion: 3074,
  method: 3075,
  units: 3076,
  unitSize: 3077,
  vertical: 4096,
  verticalUnits: 4099,
};
export const [PROJECTED_MODEL, GEOGRAPHIC_MODEL] = [1, 2];
export const USER_DEFINED = 32767;

const METHODS: Record<number, string | undefined> = {
  1: 'Transverse_Mercator',
  3: 'Hotine_Oblique_Mercator',
  7: 'Mercator_1SP',
  8: 'Lambert_Conformal_Conic_2SP',
  9: 'Lambert_Conformal_Conic_1SP',
  10: 'Lambert_Azimuthal_Equal_Area',
  11: 'Albers_Conic_Equal_Area',
  15: 'Polar_Stereographic',
  16: 'Oblique_Stereographic',
  18: 'Cassini_Soldner',
  22: 'Polyconic',
  9815: 'Hotine_Oblique_Mercator_Azimuth_Center',
};

/** Each parameter with the keys that may hold it: writers mix up the natural origin, the false one and the centre. */
const PARAMETERS = Object.entries({
  standard_parallel_1: [3078],
  standard_parallel_2: [3079],
  latitude_of_origin: [3085, 3081, 3089],
  central_meridian: [3084, 3080, 3088, 3095],
  azimuth: [3094],
  rectified_grid_angle: [3096],
  scale_factor: [3092, 3093],
  false_easting: [3086, 3082, 3090],
  false_northing: [3087, 3083, 3091],
});

function codeOf(keys: GeoKeys, key: number): number | undefined {
  return ((keys.get(key) ?? 0) % USER_DEFINED && keys.get(key)) || undefined;
}

/** Metres in one unit of x and y, if the keys say. */
export function lengthUnitOfKeys(keys: GeoKeys): number | undefined {
  return LENGTH_UNITS[keys.get(KEYS.units) ?? 0]?.[1] ?? (keys.get(KEYS.unitSize) || undefined);
}

export function systemOfKeys(keys: GeoKeys): CoordinateSystem | undefined {
  const isProjected = keys.get(KEYS.model) === PROJECTED_MODEL || Boolean(keys.get(KEYS.projected));
  const epsg = codeOf(keys, isProjected ? KEYS.projected : KEYS.geographic);
  const wkt = epsg ? epsgEntry(epsg)?.wkt : isProjected ? userDefinedMap(keys) : undefined;
  const { horizontal, vertical } = partsOfWkt(wkt);
  if (!horizontal) return epsg ? systemOfEpsg(epsg, codeOf(keys, KEYS.vertical)) : undefined;
  return withHeightsOfKeys(joinedSystem(inUnit(horizontal, lengthUnitOfKeys(keys)), vertical), keys);
}

/** The system with the heights that the keys describe, unless it has its own. The key for their unit outranks a code. */
export function withHeightsOfKeys(crs: CoordinateSystem, keys: GeoKeys): CoordinateSystem {
  const { horizontal, vertical } = partsOfWkt(crs.wkt);
  if (!horizontal || vertical) return registered(crs);
  // GeoTIFF 1.0 lists these datums' codes where their systems' belong.
  const code = codeOf(keys, KEYS.vertical) ?? 0;
  const isDatum = code >= 5101 && code <= 5103;
  const coded = partsOfWkt(epsgEntry(isDatum ? code + 600 : code)?.wkt).vertical;
  const mapUnit = PROJECTED.test(horizontal.keyword) ? unitOf(horizontal) : 1;
  const unit = LENGTH_UNITS[keys.get(KEYS.verticalUnits) ?? 0]?.[1] ?? (isDatum ? mapUnit : undefined);
  const heights = unit && (coded || unit !== mapUnit) ? heightsIn(unit, coded) : coded;
  return registered(heights ? { ...crs, ...joinedSystem(horizontal, heights) } : crs);
}

/** Files often give a map's code in metres, and say that their own coordinates are feet. */
function inUnit(map: WktNode, metres: number | undefined): WktNode {
  const ratio = (unitOf(map) ?? 1) / (metres ?? 1);
  if (!metres || !PROJECTED.test(map.keyword) || Math.abs(ratio - 1) < 1e-7) return map;
  const parts = map.children.flatMap(({ keyword, values: [name, value], text }) => {
    if (keyword === 'PARAMETER' && /easting|northing/.test(name))
      return `PARAMETER["${name}",${Number(value) * ratio}]`;
    return keyword === 'UNIT' ? unitText(metres) : keyword === 'AUTHORITY' || keyword === 'EXTENSION' ? [] : text;
  });
  const name = `${map.values[0].replace(/ \(ft(US)?\)$/, '')} (${unitText(metres).split('"')[1]})`;
  return partsOfWkt(`PROJCS["${name}",${parts.join()}]`).horizontal as WktNode;
}

function userDefinedMap(keys: GeoKeys): string | undefined {
  const [method, conversion] = [codeOf(keys, KEYS.method), codeOf(keys, KEYS.conversion)];
  const unit = lengthUnitOfKeys(keys) ?? 1;
  const base = geographicBaseOf(keys);
  // Conversions 16001 to 16160 are the UTM zones, in the order of WGS 84's own.
  const zone = conversion && conversion > 16_000 && conversion <= 16_160 && epsgEntry(conversion + 16_600);
  if (zone) {
    const map = inUnit(partsOfWkt(zone.wkt).horizontal as WktNode, unit);
    const parts = map.children.filter(({ keyword }) => /^(PROJECTION|PARAMETER|UNIT)$/.test(keyword));
    return `PROJCS["${map.values[0].replace('WGS 84', base.split('"')[1])}",${base},${parts.map(({ text }) => text).join()}]`;
  }
  if (!method && !conversion) return undefined;
  const projection = method ? (METHODS[method] ?? `GeoTIFF method ${method}`) : `EPSG conversion ${conversion}`;
  const parameters = PARAMETERS.flatMap(([name, holders]) => {
    const value = holders.map((key) => keys.get(key)).find(Number.isFinite);
    return value === undefined ? [] : [{ name, value }];
  });
  const meridian = parameters.find(({ name }) => name === 'central_meridian');
  const name = `${projection.replaceAll('_', ' ')}${meridian ? ` about ${meridian.value}°` : ''}`;
  const parts = [
    `PROJECTION["${projection}"]`,
    ...parameters.map(({ name, value }) => `PARAMETER["${name}",${value}]`),
  ];
  return parseCoordinateSystem(`PROJCS["${name}",${base},${parts.join()},${unitText(unit)}]`)?.wkt;
}

function geographicBaseOf(keys: GeoKeys): string {
  // A classic datum's code is 2000 above that of its longitudes and latitudes, and an ellipsoid's 3000.
  const [datum = 0, ellipsoid = 0] = [codeOf(keys, KEYS.datum), codeOf(keys, KEYS.ellipsoid)];
  const code = codeOf(keys, KEYS.geographic) ?? (datum > 6000 && datum < 7000 ? datum - 2000 : ellipsoid - 3000);
  const [known] = nodesIn(partsOfWkt(epsgEntry(code)?.wkt).horizontal, GEOGRAPHIC);
  if (known) return known.text;
  const [major = 6_378_137, minor] = [keys.get(KEYS.semiMajorAxis), keys.get(KEYS.semiMinorAxis)];
  const flattening =
    keys.get(KEYS.inverseFlattening) ?? (minor ? (minor < major ? major / (major - minor) : 0) : 298.257223563);
  return `GEOGCS["unknown",DATUM["unknown",SPHEROID["unknown",${major},${flattening}]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]]`;
}
