import { METRES_IN } from './wkt.ts';

const GRS80 = '+ellps=GRS80';

/** Runs of codes for consecutive UTM zones: the first code, the first and last zone, and the rest of the definition. */
const UTM_RUNS: [number, number, number, string][] = [
  [32601, 1, 60, '+datum=WGS84'],
  [32701, 1, 60, '+south +datum=WGS84'],
  // ETRS89, NAD83 and NAD83(2011)
  [25828, 28, 37, GRS80],
  [26901, 1, 23, GRS80],
  [6330, 1, 19, GRS80],
  // GDA94 and GDA2020
  [28348, 48, 58, `+south ${GRS80}`],
  [7846, 46, 59, `+south ${GRS80}`],
  // SIRGAS 2000
  [31965, 11, 22, GRS80],
  [31977, 17, 25, `+south ${GRS80}`],
  // JGD2011
  [6688, 51, 55, GRS80],
];

const OTHERS: Record<number, string> = {
  2056: '+proj=somerc +lat_0=46.9524055555556 +lon_0=7.43958333333333 +k_0=1 +x_0=2600000 +y_0=1200000 +ellps=bessel +towgs84=674.374,15.056,405.346',
  2154: `+proj=lcc +lat_0=46.5 +lon_0=3 +lat_1=49 +lat_2=44 +x_0=700000 +y_0=6600000 ${GRS80}`,
  2157: `+proj=tmerc +lat_0=53.5 +lon_0=-8 +k=0.99982 +x_0=600000 +y_0=750000 ${GRS80}`,
  2180: `+proj=tmerc +lat_0=0 +lon_0=19 +k=0.9993 +x_0=500000 +y_0=-5300000 ${GRS80}`,
  2193: `+proj=tmerc +lat_0=0 +lon_0=173 +k=0.9996 +x_0=1600000 +y_0=10000000 ${GRS80}`,
  3006: `+proj=utm +zone=33 ${GRS80}`,
  3067: `+proj=utm +zone=35 ${GRS80}`,
  3857: 'EPSG:3857',
  4326: '+proj=longlat +datum=WGS84',
  4978: '+proj=geocent +datum=WGS84',
};

/** A definition that proj4 takes, for the common codes. Others need their well-known text. */
export function definitionOfEpsg(code: number): string | undefined {
  for (const [first, firstZone, lastZone, rest] of UTM_RUNS) {
    const zone = firstZone + code - first;
    if (zone >= firstZone && zone <= lastZone) return `+proj=utm +zone=${zone} ${rest}`;
  }
  return OTHERS[code];
}

/** NAVD88 and NGVD29 heights in feet. Nearly every other vertical system is in metres. */
export function heightUnitOfEpsg(code: number): number {
  if (code === 8228) return METRES_IN.foot;
  return code === 6360 || code === 5702 ? METRES_IN.surveyFoot : METRES_IN.metre;
}

export function utmCodeAt(longitude: number, latitude: number): number {
  return (latitude < 0 ? 32701 : 32601) + (Math.floor((longitude + 180) / 6) % 60);
}
