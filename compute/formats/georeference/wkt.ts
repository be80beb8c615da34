import type { Units } from '../../geometry/frame.ts';

export const METRES_IN = { metre: 1, foot: 0.3048, surveyFoot: 1200 / 3937 };

/** The first element of well-known text with one of these keywords, from its keyword to its closing bracket. */
export function elementOfWkt(wkt: string, keywords: string[]): string | undefined {
  const start = wkt.search(new RegExp(`\\b(${keywords.join('|')})\\s*\\[`));
  if (start < 0) return undefined;
  let depth = 0;
  for (const { 0: token, index } of wkt.slice(start).matchAll(/"[^"]*"|[[\]]/g)) {
    if (token === '[') depth++;
    else if (token === ']' && --depth === 0) return wkt.slice(start, start + index + 1);
  }
  return undefined;
}

export function verticalPartOf(wkt: string): string | undefined {
  return elementOfWkt(wkt, ['VERT_CS', 'VERTCS', 'VERTCRS', 'VERTICALCRS']);
}

/** The map, without any system of heights that is joined to it or nested in it. */
export function projectedPartOf(wkt: string): string | undefined {
  const vertical = verticalPartOf(wkt);
  const flat = vertical ? wkt.replace(vertical, '').replace(/,\s*(?=[,\]])/g, '') : wkt;
  return elementOfWkt(flat, ['PROJCS', 'PROJCRS', 'PROJECTEDCRS']);
}

/** Metres in the last unit that an element names, which is that of its own axes. */
export function lastUnitOf(element: string | undefined): number | undefined {
  const [, name, factor] = [...(element ?? '').matchAll(/UNIT\s*\[\s*"([^"]*)"\s*,\s*([\d.eE+-]+)/g)].at(-1) ?? [];
  // Some writers name a foot and give it the factor 1.
  if (Number(factor) === 1 && /f(oo|ee)t/i.test(name)) return /US/.test(name) ? METRES_IN.surveyFoot : METRES_IN.foot;
  return Number(factor) > 0 ? Number(factor) : undefined;
}

/** Metres in one unit of a projected or local system. */
export function lengthUnitOfWkt(wkt: string): number | undefined {
  return lastUnitOf(projectedPartOf(wkt) ?? elementOfWkt(wkt, ['LOCAL_CS', 'ENGCRS']));
}

const METRES: [Units, number][] = [
  ['m', 1],
  ['cm', 0.01],
  ['mm', 0.001],
  ['ft', METRES_IN.foot],
  ['in', 0.0254],
];

export function unitsOfLength(metres = 0): Units {
  return METRES.find(([, size]) => Math.abs(metres / size - 1) < 1e-4)?.[0] ?? 'unknown';
}
