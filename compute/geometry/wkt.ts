// Well-known text, in both its versions and in ESRI's dialect.

export interface WktNode {
  keyword: string;
  /** Quoted text and bare words, in order. */
  values: string[];
  children: WktNode[];
  /** From its keyword to its closing bracket. */
  text: string;
}

export const PROJECTED = /^(PROJCS|PROJCRS|PROJECTEDCRS)$/;
export const GEOGRAPHIC = /^(GEOGCS|(BASE)?GEO[GD]CRS|GEOGRAPHICCRS|GEODETICCRS)$/;
export const VERTICAL = /^(VERT_CS|VERTCS|VERTCRS|VERTICALCRS)$/;
const HORIZONTAL = new RegExp(`${PROJECTED.source}|${GEOGRAPHIC.source}|^(GEOCCS|LOCAL_CS|ENGCRS)$`);
const MAX_DEPTH = 32;

export const METRES_IN = { metre: 1, foot: 0.3048, surveyFoot: 1200 / 3937 };

/** Every node, each before its children. Empty if the text is not well-known text. */
export function parseWkt(text: string): WktNode[] {
  if (!/^[A-Z_]*(CS|CRS)\s*\[/i.test(text)) return [];
  const nodes: WktNode[] = [];
  const open: { node: WktNode; start: number }[] = [];
  for (const { 0: token, 1: word, 2: bracket, index } of text.matchAll(/"[^"]*"|([^\s,"[\]]+)\s*(\[?)|\]/g)) {
    const parent = open.at(-1);
    if (token === ']') {
      if (parent) parent.node.text = text.slice(parent.start, index + 1);
      open.pop();
    } else if (!bracket) parent?.node.values.push(word ?? token.slice(1, -1));
    else {
      const node = { keyword: word.toUpperCase(), values: [], children: [], text: text.slice(index) };
      parent?.node.children.push(node);
      nodes.push(node);
      if (open.push({ node, start: index }) > MAX_DEPTH) return [];
    }
  }
  return nodes;
}

/** The system of x and y, and that of the heights. */
export function partsOfWkt(wkt = ''): { horizontal?: WktNode; vertical?: WktNode } {
  const nodes = parseWkt(wkt);
  const [horizontal, vertical] = [HORIZONTAL, VERTICAL].map((kind) => nodes.find(({ keyword }) => kind.test(keyword)));
  return { horizontal, vertical };
}

/** The node and all below it that have such a keyword, but for any in a system of heights that is nested in it. */
export function nodesIn(node: WktNode | undefined, keyword: RegExp): WktNode[] {
  if (!node) return [];
  const below = node.children.flatMap((child) => (VERTICAL.test(child.keyword) ? [] : nodesIn(child, keyword)));
  return keyword.test(node.keyword) ? [node, ...below] : below;
}

/** A horizontal system's text, without a system of heights that is nested in it. */
export function flatTextOf({ text, children }: WktNode): string {
  const nested = children.find(({ keyword }) => VERTICAL.test(keyword));
  return nested ? text.replace(nested.text, '').replace(/,\s*(?=[,\]])/g, '') : text;
}

export function epsgOf(node: WktNode | undefined): number | undefined {
  const authority = node?.children.find(
    ({ keyword, values }) => (keyword === 'AUTHORITY' || keyword === 'ID') && /^epsg$/i.test(values[0]),
  );
  const code = Number(authority?.values[1]);
  return Number.isInteger(code) && code > 0 && code !== 32767 ? code : undefined;
}

export function isEarthCentred({ keyword, children }: WktNode): boolean {
  const isCartesian = children.some((child) => child.keyword === 'CS' && /cartesian/i.test(child.values[0]));
  return keyword === 'GEOCCS' || (GEOGRAPHIC.test(keyword) && isCartesian);
}

export function isGeographic(node: WktNode): boolean {
  return GEOGRAPHIC.test(node.keyword) && !isEarthCentred(node);
}

/** Metres, or radians, in one unit of a node's own axes or value. */
export function unitOf(node: WktNode | undefined): number | undefined {
  const parts = node?.children.flatMap((child) => (child.keyword === 'AXIS' ? child.children : [child]));
  const [name, text] = parts?.find(({ keyword }) => keyword.endsWith('UNIT'))?.values ?? [];
  const factor = Number(text);
  // Some writers name a foot and give it the factor 1, or round the survey foot to the other.
  if (/f(oo|ee)?t/i.test(name) && (factor === 1 || Math.abs(factor - METRES_IN.foot) < 1e-5)) {
    const isSurvey = /US|survey/i.test(name) || Math.abs(factor - METRES_IN.surveyFoot) < 1e-7;
    if (isSurvey || factor === 1) return isSurvey ? METRES_IN.surveyFoot : METRES_IN.foot;
  }
  return factor > 0 ? factor : undefined;
}

/** Metres in one unit of x and y. Undefined for angles. */
export function lengthUnitOfWkt(wkt: string | undefined): number | undefined {
  const { horizontal } = partsOfWkt(wkt);
  return horizontal && !isGeographic(horizontal) ? unitOf(horizontal) : undefined;
}
