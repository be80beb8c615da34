import { isomorphicDecode } from '@exodus/bytes/encoding-lite.js';
import { hasSignature } from './io/files.ts';

/** How much of a file's start is enough to tell its format. */
export const SIGNATURE_BYTES = 1024;

/** Formats that people open by mistake, so that the message can say what the file really is. */
const FOREIGN_SIGNATURES: [string, string][] = [
  ['\x89PNG', 'a PNG image'],
  ['\xff\xd8\xff', 'a JPEG image'],
  ['%PDF', 'a PDF document'],
  ['PK\x03\x04', 'a zip archive'],
  ['ncols', 'an Esri height grid'],
  ['NCOLS', 'an Esri height grid'],
  ['Kaydara FBX', 'an FBX model'],
  ['AC10', 'a DWG drawing'],
  ['<?xml', 'an XML document'],
  ['<!DOCTYPE', 'a web page'],
  ['<!doctype', 'a web page'],
  ['<html', 'a web page'],
  ['version https://git-lfs', 'a Git LFS pointer'],
];

export function foreignFormatOf(head: Uint8Array): string | undefined {
  return FOREIGN_SIGNATURES.find(([signature]) => hasSignature(head, signature))?.[1];
}

export function looksLikeText(head: Uint8Array): boolean {
  return !head.some((byte) => byte < 9);
}

export function startsWith(head: Uint8Array, pattern: RegExp): boolean {
  return pattern.test(isomorphicDecode(head));
}

export function isZip(head: Uint8Array): boolean {
  return hasSignature(head, 'PK\x03\x04');
}

/** Whether most of the first lines hold three or more numbers and nothing else. */
export function isNumberTable(head: Uint8Array): boolean {
  const lines = isomorphicDecode(head).match(/^[^#\r\n].*/gm) ?? [];
  const rows = lines.filter((line) => /^[-+\d.,;eE\s]+$/.test(line) && (line.match(/[^\s,;]+/g) ?? []).length >= 3);
  return 2 * rows.length > lines.length && looksLikeText(head);
}
