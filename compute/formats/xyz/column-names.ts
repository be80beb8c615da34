// The names that programs give to the columns of a table of points.

/** For each attribute of three components, the spellings in order of trust. */
export const AXIS_NAMES = [
  [
    'x',
    'positionx',
    'posx',
    'pointx',
    'points0',
    'coordx',
    'xcoord',
    'xcoordinate',
    'easting',
    'east',
    'e',
    'rechtswert',
    'longitude',
    'lon',
    'long',
    'lng',
  ],
  [
    'y',
    'positiony',
    'posy',
    'pointy',
    'points1',
    'coordy',
    'ycoord',
    'ycoordinate',
    'northing',
    'north',
    'n',
    'hochwert',
    'latitude',
    'lat',
  ],
  [
    'z',
    'positionz',
    'posz',
    'pointz',
    'points2',
    'coordz',
    'zcoord',
    'zcoordinate',
    'elevation',
    'elev',
    'height',
    'altitude',
    'alt',
    'h',
    'rl',
    'level',
    'hohe',
    // The same word in Windows-1252, whose umlaut is dropped.
    'hhe',
  ],
];
export const COLOR_NAMES = [
  ['red', 'r', 'colorr', 'colorred', 'colourr', 'rf'],
  ['green', 'g', 'colorg', 'colorgreen', 'colourg', 'gf'],
  ['blue', 'b', 'colorb', 'colorblue', 'colourb', 'bf'],
];
export const NORMAL_NAMES = [
  ['nx', 'normalx', 'normx', 'normals0'],
  ['ny', 'normaly', 'normy', 'normals1'],
  ['nz', 'normalz', 'normz', 'normals2'],
];

/** Those that tools and other formats know by one spelling. */
const KNOWN_NAMES: Record<string, string | undefined> = {
  i: 'intensity',
  intensity: 'intensity',
  class: 'classification',
  classification: 'classification',
  gpstime: 'gps_time',
  returnnumber: 'return_number',
  numberofreturns: 'number_of_returns',
  scananglerank: 'scan_angle_rank',
  userdata: 'user_data',
  pointsourceid: 'point_source_id',
};

/** "Easting (m)", "EASTING_m" and "easting" are the same. */
function folded(name: string): string {
  return name
    .normalize('NFD')
    .toLowerCase()
    .replace(/(?<=.)\s*[([].*[)\]]$|[\s_/](m|mm|cm|ft|deg)$/, '')
    .replace(/[^a-z\d]/g, '');
}

/** The column of each component, if all are there. */
export function columnsNamed(names: readonly string[], spellings: string[][]): number[] | undefined {
  // "X/Easting" is known by either part.
  const forms = names.map((name) => [folded(name), ...(name.includes('/') ? name.split('/').map(folded) : [])]);
  const columns = spellings.map(
    (words) => words.map((word) => forms.findIndex((all) => all.includes(word))).find((column) => column >= 0) ?? -1,
  );
  return columns.includes(-1) || new Set(columns).size < columns.length ? undefined : columns;
}

export function hasAxisNames(names: readonly string[]): boolean {
  return columnsNamed(names, AXIS_NAMES) !== undefined;
}

/** Whether the columns that give x and y are called longitude and latitude. */
export function hasGeographicNames(names: readonly string[]): boolean {
  const [x, y] = columnsNamed(names, AXIS_NAMES)?.map((column) => folded(names[column])) ?? [];
  return /^(lon|lng)/.test(x) && /^lat/.test(y);
}

export function attributeName(header: string): string {
  const key = folded(header);
  // A leading apostrophe is how an export keeps a spreadsheet from taking a name as a formula.
  return (Object.hasOwn(KNOWN_NAMES, key) && KNOWN_NAMES[key]) || header.replace(/^'(?=[=+\-@])/, '');
}
