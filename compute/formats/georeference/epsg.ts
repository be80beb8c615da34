/// <reference path="../../raw-imports.d.ts" />
// The EPSG registry. It is large for a module, so only code that is itself loaded on demand imports it.

import PAGES from 'virtual:epsg-pages';
import { inflateSync, strToU8 } from 'fflate';
import { datumNamesOf, isSameMap } from '../../geometry/same-system.ts';
import { nodesIn, partsOfWkt, type WktNode } from '../../geometry/wkt.ts';
import { decodeText } from '../text/decode-text.ts';

export interface EpsgEntry {
  code: number;
  wkt: string;
  proj4: string | null;
  /** Where it is meant for: north, west, south and east, in degrees. */
  bbox: number[] | null;
  /** Whether it has heights above its ellipsoid. */
  is3d?: boolean;
}

const unpacked = new Map<number, string[]>();

function linesOfPage(index: number): string[] {
  const unpack = (): Uint8Array => inflateSync(strToU8(atob(PAGES[index][1]), true));
  const lines = unpacked.get(index) ?? decodeText(unpack()).split('\n');
  unpacked.set(index, lines);
  return lines;
}

export function epsgEntry(code = 0): EpsgEntry | undefined {
  const page = PAGES.filter(([first]) => first <= code).length - 1;
  const line = page < 0 ? undefined : linesOfPage(page).find((entry) => entry.startsWith(`{"code":${code},`));
  return line === undefined ? undefined : JSON.parse(line);
}

/** The first entry that passes `test`, of those whose text has all these words. It may unpack the whole registry. */
export function findEpsgEntry(words: string[], test: (entry: EpsgEntry) => boolean): EpsgEntry | undefined {
  for (const index of PAGES.keys()) {
    const lines = linesOfPage(index).filter((line) => words.every((word) => line.includes(word)));
    const found = lines.map((line): EpsgEntry => JSON.parse(line)).find(test);
    if (found) return found;
  }
  return undefined;
}

/** The entry for a horizontal system that is worded without its code. One whose datum has no name is nobody's. */
export function identify(horizontal: WktNode): EpsgEntry | undefined {
  const numbers = nodesIn(horizontal, /^(SPHEROID|ELLIPSOID|PARAMETER)$/).map(({ values }) =>
    Math.abs(Number(values[1])),
  );
  if (numbers.length === 0 || datumNamesOf(horizontal).length === 0) return undefined;
  return findEpsgEntry(
    numbers.filter((value) => value > 1).map((value) => String(Math.floor(value + 1e-6))),
    ({ wkt, is3d }) => {
      const parts = partsOfWkt(wkt);
      if (is3d || parts.vertical || !parts.horizontal) return false;
      return datumNamesOf(parts.horizontal).length > 0 && isSameMap(horizontal, parts.horizontal);
    },
  );
}

export function utmCodeAt(longitude: number, latitude: number): number {
  return (latitude < 0 ? 32701 : 32601) + (Math.floor((longitude + 180) / 6) % 60);
}
