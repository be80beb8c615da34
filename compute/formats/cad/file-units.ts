// OpenCascade converts lengths but does not say from what, so the units are looked up in the text.
import type { Units } from '../../geometry/frame.ts';

export type CadUnits = Exclude<Units, 'unknown' | 'us-ft'>;

export const MILLIMETRES: Record<CadUnits, number> = { mm: 1, cm: 10, m: 1000, in: 25.4, ft: 304.8 };

const NAMES: [RegExp, CadUnits][] = [
  [/^(mm|millimet)/i, 'mm'],
  [/^(cm|centimet)/i, 'cm'],
  [/^(m$|met)/i, 'm'],
  [/^in(ch|$)/i, 'in'],
  [/^f(oo|ee)?t/i, 'ft'],
];

const IGES_UNITS: Record<number, CadUnits | undefined> = { 1: 'in', 2: 'mm', 4: 'ft', 6: 'm', 10: 'cm' };
const IGES_UNIT_FLAG = 13;
const IGES_UNIT_BY_NAME = 3;

function unitsNamed(name: string): CadUnits | undefined {
  return NAMES.find(([pattern]) => pattern.test(name.trim()))?.[1];
}

/** Those of the first shape. Undefined for units that a layer cannot have, such as microns. */
export function stepUnits(text: string): CadUnits | undefined {
  const [, references = ''] = /GLOBAL_UNIT_ASSIGNED_CONTEXT\s*\(\s*\(([^)]{0,400})\)/i.exec(text) ?? [];
  for (const reference of references.match(/#\d+/g)?.slice(0, 8) ?? []) {
    const [entity = ''] = new RegExp(`${reference}\\s*=[^;]{0,1000}`).exec(text) ?? [];
    if (!/LENGTH_UNIT/i.test(entity)) continue;
    const [, name] = /CONVERSION_BASED_UNIT\s*\(\s*'([^']*)'/i.exec(entity) ?? [];
    const [, prefix = ''] = /SI_UNIT\s*\(\s*\.(\w+)\./i.exec(entity) ?? [];
    return unitsNamed(name ?? `${prefix}metre`);
  }
  return undefined;
}

export function igesUnits(text: string): CadUnits | undefined {
  const lines = text.match(/^.{72}(?=G[ \d]{7})/gm) ?? [];
  const [flag, name = ''] = globalParameters(lines.join(''), IGES_UNIT_FLAG + 2).slice(IGES_UNIT_FLAG);
  // Inches are the standard's default.
  const code = Number(flag) || 1;
  return code === IGES_UNIT_BY_NAME ? unitsNamed(name) : IGES_UNITS[code];
}

/** A string is written as its length, "H" and its letters, which may include the separator. */
function globalParameters(section: string, count: number): string[] {
  const separator = /^\s*1H(.)/.exec(section)?.[1] ?? ',';
  const parameters: string[] = [];
  for (let at = 0; at < section.length && parameters.length < count; ) {
    const [lead = '', length = 0] = /^\s*(\d+)H/.exec(section.slice(at, at + 100)) ?? [];
    const start = at + lead.length;
    const end = section.indexOf(separator, start + Number(length));
    if (end < 0) break;
    parameters.push(section.slice(start, end));
    at = end + 1;
  }
  return parameters;
}
