import { dataViewOf } from '../core/scalars.ts';
import { hasSignature } from './io/files.ts';

/** How much of a file's start is enough to tell its format. */
export const SIGNATURE_BYTES = 1024;

export const STL_HEADER_BYTES = 84;
export const STL_TRIANGLE_BYTES = 50;

/** Formats that people open by mistake, so that the message can say what the file really is. */
const FOREIGN_SIGNATURES: [string, string][] = [
  ['\x89PNG', 'a PNG image'],
  ['\xff\xd8\xff', 'a JPEG image'],
  ['II*\x00', 'a TIFF image'],
  ['MM\x00*', 'a TIFF image'],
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

function startsWith(head: Uint8Array, pattern: RegExp): boolean {
  return pattern.test(String.fromCharCode(...head));
}

/** Binary STL has no signature, and may even begin with "solid"; its size gives it away. */
export function isBinaryStl(head: Uint8Array, size: number): boolean {
  return (
    size >= STL_HEADER_BYTES && size === STL_HEADER_BYTES + STL_TRIANGLE_BYTES * dataViewOf(head).getUint32(80, true)
  );
}

export function isTextStl(head: Uint8Array): boolean {
  return startsWith(head, /^\s*solid/i) && looksLikeText(head.subarray(STL_HEADER_BYTES - 4));
}

export function isPly(head: Uint8Array): boolean {
  return startsWith(head, /^\s*ply[ \t]*[\r\n]/i);
}

export function isGltfText(head: Uint8Array): boolean {
  return startsWith(head, /^\s*\{.*"(asset|accessors)"\s*:/s);
}

export function isObj(head: Uint8Array): boolean {
  return startsWith(head, /^(v[ \t]+[-+.\d]|mtllib )/m) && looksLikeText(head);
}

export function isOff(head: Uint8Array): boolean {
  return startsWith(head, /^\s*(#[^\r\n]*[\r\n]\s*)*(ST)?C?N?4?n?OFF[\s\d#]/i) && looksLikeText(head.subarray(0, 8));
}

export function isStep(head: Uint8Array): boolean {
  return startsWith(head, /^\s*ISO-10303-21\s*;/i);
}

/** Each line has its section's letter in column 73, and then its number. */
export function isIges(head: Uint8Array): boolean {
  return startsWith(head, /^[^\r\n]{72}S[ 0]{6}1/);
}

export function isZip(head: Uint8Array): boolean {
  return hasSignature(head, 'PK\x03\x04');
}

/** By the names of its first entries. An office document passes too, and the reader then says what it lacks. */
export function is3mf(head: Uint8Array): boolean {
  return isZip(head) && startsWith(head, /\[Content_Types\]\.xml|_rels\/\.rels|3D\/3dmodel\.model/i);
}

export function isPcd(head: Uint8Array): boolean {
  return startsWith(head, /^\s*(#[^\r\n]*[\r\n]\s*)*(VERSION[ \t][^\r\n]*[\r\n]\s*)?(FIELDS|COLUMNS)[ \t]/i);
}

/** Whether most of the first lines hold three or more numbers and nothing else. */
export function isNumberTable(head: Uint8Array): boolean {
  const lines = String.fromCharCode(...head).match(/^[^#\r\n].*/gm) ?? [];
  const rows = lines.filter((line) => /^[-+\d.,;eE\s]+$/.test(line) && (line.match(/[^\s,;]+/g) ?? []).length >= 3);
  return 2 * rows.length > lines.length && looksLikeText(head);
}
