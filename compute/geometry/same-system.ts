// Whether two wordings mean one coordinate system.
import { type CoordinateSystem, heightUnitOf } from './coordinate-system.ts';
import { epsgOf, GEOGRAPHIC, isEarthCentred, nodesIn, partsOfWkt, unitOf, type WktNode } from './wkt.ts';

const DEGREE = Math.PI / 180;
const DATUM = /^(DATUM|ENSEMBLE|GEODETICDATUM|VERT_DATUM|VDATUM|VERTICALDATUM)$/;

/** The dialects' names for each projection, in lower case and without punctuation. The first match counts. */
const METHODS = [
  /south/,
  /transversemercator|gausskruger/,
  /lambert.*conic/,
  /albers/,
  /obliquestereographic|doublestereographic/,
  /polarstereographic|stereographic.*pole/,
  /hotine.*(center|variantb)/,
  /hotine/,
  /cassini/,
  /pseudomercator|auxiliarysphere/,
  /^mercator/,
];

/** What each parameter does, whatever a dialect calls it. The first match counts. */
const ROLES = Object.entries({
  easting: /easting/i,
  northing: /northing/i,
  scale: /scale/i,
  parallel: /parallel/i,
  latitude: /latitude/i,
  longitude: /longitude|meridian/i,
  azimuth: /azimuth/i,
  skew: /rectified/i,
});

/** A system that says nothing of its heights agrees with any whose heights are in the same unit. */
export function isSameSystem(a: CoordinateSystem, b: CoordinateSystem): boolean {
  const [first, second] = [partsOfWkt(a.wkt), partsOfWkt(b.wkt)];
  if (differ(heightUnitOf(a), heightUnitOf(b))) return false;
  if (first.vertical && second.vertical) {
    if (!(a.verticalEpsg && a.verticalEpsg === b.verticalEpsg) && !isSameDatum(first.vertical, second.vertical))
      return false;
  } else if (a.verticalEpsg && b.verticalEpsg && a.verticalEpsg !== b.verticalEpsg) return false;
  if (a.epsg && a.epsg === b.epsg) return !differ(unitOf(first.horizontal), unitOf(second.horizontal));
  return first.horizontal && second.horizontal
    ? isSameMap(first.horizontal, second.horizontal)
    : a.wkt === b.wkt && !!a.wkt;
}

export function isSameMap(a: WktNode, b: WktNode): boolean {
  if (methodOf(a) !== methodOf(b) || differ(unitOf(a), unitOf(b)) || !isSameDatum(a, b)) return false;
  const [first, second] = [parametersOf(a), parametersOf(b)];
  return [...first.keys(), ...second.keys()].every((role) => {
    const usual = role === 'scale' ? 1 : 0;
    // Each is about a millimetre on the ground.
    const tolerance = /easting|northing/.test(role) ? 2e-3 : role === 'scale' ? 1e-9 : 2e-8;
    return Math.abs((first.get(role) ?? usual) - (second.get(role) ?? usual)) <= tolerance;
  });
}

/** Of two horizontal systems, or two vertical ones. A datum with no name agrees with any on the same ellipsoid. */
export function isSameDatum(a: WktNode, b: WktNode): boolean {
  const [first, second] = [a, b].map((node) => nodesIn(node, /^(SPHEROID|ELLIPSOID)$/)[0]?.values.map(Number) ?? []);
  if (differ(first[1], second[1], 1e-8) || differ(first[2], second[2], 1e-6)) return false;
  const codes = [a, b].map((node) => epsgOf(nodesIn(node, DATUM)[0]));
  if (codes[0] && codes[1]) return codes[0] === codes[1];
  const names = [datumNamesOf(a), datumNamesOf(b)];
  return names.some(({ length }) => length === 0) || names[0].some((name) => names[1].includes(name));
}

/** The names of a system's datum, spelt so that the dialects agree: "D_ETRS_1989" and "ETRS89" both give "etrs89". */
export function datumNamesOf(node: WktNode): string[] {
  return [...nodesIn(node, DATUM).slice(0, 1), ...nodesIn(node, GEOGRAPHIC).slice(0, 1)]
    .map(({ values: [name = ''] }) =>
      name
        .toLowerCase()
        .replace(/^(d|gcs)_|[^a-z\d+]/g, '')
        .replace(/datum(of)?|ensemble|v1$/g, '')
        .replace(/(?<=[a-z])19(?=\d\d)/, '')
        .replace(/^north(?:ern)?americanvertical/, 'navd')
        .replace(/^nationalgeodeticvertical/, 'ngvd')
        .replace(/^northamerican/, 'nad')
        .replace(/^belge/, 'bd')
        .replace(/^israel$/, 'israel93')
        .replace(/^australian(?=\d)/, 'agd')
        .replace(/^newzealand(?=\d)/, 'nzgd')
        .replace(/^worldgeodeticsystem/, 'wgs')
        .replace(/^europeanterrestrialreferencesystem/, 'etrs'),
    )
    .filter((name) => !/^(unknown|unnamed|userdefined|notspecified|longitudeandlatitude|$)/.test(name));
}

function differ(a: number | undefined, b: number | undefined, tolerance = 1e-7): boolean {
  return a !== undefined && b !== undefined && Math.abs(a - b) > tolerance * Math.abs(a);
}

function methodOf(node: WktNode): string {
  const name = nodesIn(node, /^(PROJECTION|METHOD)$/)[0]?.values[0] ?? (isEarthCentred(node) ? 'geocentric' : '');
  // The first version of WKT tells the web's Mercator from the true one only by its name.
  const plain = (/pseudo.mercator|web.mercator/i.test(node.values[0]) ? 'pseudomercator' : name)
    .toLowerCase()
    .replace(/[^a-z\d]/g, '');
  return METHODS.find((method) => method.test(plain))?.source ?? plain;
}

/** By role, with angles in degrees and lengths in the system's own unit. */
function parametersOf(node: WktNode): Map<string, number> {
  const parameters = new Map([['prime meridian', Number(nodesIn(node, /^PRIMEM$/)[0]?.values[1] ?? 0)]]);
  const parallels: number[] = [];
  for (const parameter of nodesIn(node, /^PARAMETER$/)) {
    const [name, text] = parameter.values;
    const role = ROLES.find(([, pattern]) => pattern.test(name))?.[0] ?? name;
    const usualUnit = /easting|northing/.test(role) ? (unitOf(node) ?? 1) : role === 'scale' ? 1 : DEGREE;
    const value = (Number(text) * (unitOf(parameter) ?? usualUnit)) / usualUnit;
    if (role === 'parallel') parallels.push(value);
    else parameters.set(role, value);
  }
  if (parallels.length === 1 && methodOf(node).startsWith('polar')) parameters.set('latitude', parallels[0]);
  // ESRI repeats a tangent cone's latitude as its parallel, and leaves out a skew that equals the azimuth.
  if (parallels.some((parallel) => parallel !== parameters.get('latitude'))) {
    parameters.set('least parallel', Math.min(...parallels)).set('greatest parallel', Math.max(...parallels));
  }
  if (parameters.get('skew') === parameters.get('azimuth')) parameters.delete('skew');
  return parameters;
}
