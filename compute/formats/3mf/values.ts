import { InputError } from '../../core/errors.ts';
import { quoted } from '../../core/wording.ts';
import type { Units } from '../../geometry/frame.ts';
import type { PackedColor } from '../io/palette.ts';
import type { Tag } from '../xml/xml-tags.ts';

export const UNIT_NAMES: Record<Exclude<Units, 'unknown'>, string> = {
  mm: 'millimeter',
  cm: 'centimeter',
  m: 'meter',
  in: 'inch',
  ft: 'foot',
  'us-ft': 'foot',
};

/** Where the x, y and z axes go, and then the origin: twelve numbers. */
export type Transform = number[];

export const IDENTITY: Transform = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];

export function textIn(tag: Tag, name: string): string {
  const text = tag.attribute(name);
  if (!text) throw new InputError(`<${tag.name}> has no "${name}"`);
  return text;
}

function numberOf(text: string): number {
  const value = Number(text);
  if (!Number.isNaN(value)) return value;
  if (/^[+-]?(nan|inf)/i.test(text)) return Number.NaN;
  // Some programs write in their user's locale.
  const withPoint = Number(text.replace(',', '.'));
  if (Number.isNaN(withPoint)) throw new InputError(`${quoted(text)} is not a number`);
  return withPoint;
}

export function numberIn(tag: Tag, name: string): number {
  return numberOf(textIn(tag, name));
}

export function transformIn(tag: Tag): Transform {
  const text = tag.attribute('transform')?.trim();
  if (!text) return IDENTITY;
  const terms = text.split(/\s+/).map(numberOf);
  if (terms.length !== IDENTITY.length) throw new InputError(`the transform ${quoted(text)} is not 12 numbers`);
  return terms;
}

export function colorIn(tag: Tag, name: string): PackedColor {
  const text = tag.attribute(name) ?? '#FFFFFF';
  const [, rgb, alpha = 'FF'] = /^\s*#?([\da-f]{6})([\da-f]{2})?\s*$/i.exec(text) ?? [];
  if (!rgb) throw new InputError(`${quoted(text)} is not a colour`);
  // SolidWorks writes an alpha of zero for opaque parts.
  return [Number.parseInt(rgb, 16), Number.parseInt(alpha, 16) || 255];
}
