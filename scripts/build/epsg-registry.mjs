// The EPSG registry is 8 MB of JSON. The bundles get what they use of it, deflated in pages that unpack one at a time.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateRawSync } from 'node:zlib';
import { ROOT } from '../setup/shell.mjs';

const FOLDER = join(ROOT, 'node_modules', 'epsg-index');
/** Inside the package, so that its licence is noted. */
const MODULE = join(FOLDER, 'pages.js');
const PAGE_ENTRIES = 128;
/** Many of the package's shifts are wrong, and another program would obey one that we wrote in a file. */
const DATUM_SHIFT = /,(TOWGS84\[|EXTENSION\["PROJ4_GRIDS")[^\]]*\]/g;

/** @typedef {{ code: string, kind: string, name: string, wkt: string | null, proj4: string | null, bbox: number[] | null }} Entry */

/** Each page's first code, and its lines in base64. A line is an `EpsgEntry` of `georeference/epsg.ts`, as JSON. */
function pages() {
  /** @type {Entry[]} */
  const all = Object.values(JSON.parse(readFileSync(join(FOLDER, 'all.json'), 'utf8')));
  const flat = new Map(all.filter(({ kind }) => kind === 'CRS-GEOGCRS').map((entry) => [entry.name, entry]));
  const entries = all.flatMap((entry) => {
    // The first version of WKT has no three-dimensional geographic system, so such a one takes its flat twin's words.
    const twin = entry.kind === 'CRS-GEOG3DCRS' ? flat.get(entry.name) : undefined;
    const { wkt, proj4 } = twin ?? entry;
    const code = Number(entry.code);
    const text = twin ? wkt?.replace(`"${twin.code}"]]`, `"${code}"]]`) : wkt;
    return text
      ? [{ code, wkt: text.replace(DATUM_SHIFT, ''), proj4, bbox: entry.bbox, ...(twin && { is3d: true }) }]
      : [];
  });
  return Array.from({ length: Math.ceil(entries.length / PAGE_ENTRIES) }, (_, index) => {
    const page = entries.slice(index * PAGE_ENTRIES, (index + 1) * PAGE_ENTRIES);
    return [page[0].code, deflateRawSync(page.map((entry) => JSON.stringify(entry)).join('\n')).toString('base64')];
  });
}

/** @type {import('vite').Plugin} */
export const EPSG_REGISTRY = {
  name: 'epsg-registry',
  enforce: 'pre',
  resolveId: (id) => (id === 'virtual:epsg-pages' ? MODULE : null),
  load: (id) => (id === MODULE ? `export default ${JSON.stringify(pages())};` : null),
};
