import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { quoted } from '../../core/wording.ts';
import { type ByteSource, cutShort, readRange } from '../io/files.ts';
import { decodeText } from '../text/decode-text.ts';

const BLOCK_BYTES = MEGABYTE;
const MAX_MEMBER_BYTES = 64 * MEGABYTE;
const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_LIST, CLOSE_LIST, OPEN_MAP, CLOSE_MAP] = [...'"\\,:[]{}'].map((character) =>
  character.charCodeAt(0),
);
/** Inside the list of reconstructions, one of them, and one of its maps. */
const [LIST_DEPTH, PART_DEPTH, SECTION_DEPTH] = [1, 2, 3];

/** Some members of one of a reconstruction's maps, such as "shots". */
export interface SectionRun {
  part: number;
  section: string;
  /** In the file's order, which a parsed object would lose where the keys are numbers. */
  members: [string, unknown][];
}

/**
 * Streams the members of the maps in `[{ "shots": { … }, "points": { … } }, …]`. A survey's file can be
 * larger than any string, so its structure is followed here and only runs of members go to `JSON.parse`.
 * A map that is not `isWanted` gives one run of no members if it has any.
 */
export async function* readSections(
  job: Job,
  source: ByteSource,
  isWanted: (section: string) => boolean,
): AsyncGenerator<SectionRun> {
  let [depth, part, section] = [0, -1, ''];
  let isInMap = false;
  let hasMembers = false;
  let blockBytes = BLOCK_BYTES;
  // Each block starts outside any string and no deeper than a map's members.
  for (let offset = 0; offset < source.size; ) {
    await job.advance('Reading', offset / source.size);
    const bytes = await readRange(source, offset, blockBytes);
    let [done, depthWhenDone, runStart, keyStart] = [0, depth, 0, 0];
    const run = (end: number): SectionRun => ({ part, section, members: parseMembers(bytes, runStart, end, section) });
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === QUOTE) {
        keyStart = at;
        for (at++; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
        if (depth === PART_DEPTH) section = decodeText(bytes.subarray(keyStart + 1, at));
        continue;
      }
      if (byte === OPEN_LIST || byte === OPEN_MAP) {
        if (++depth === LIST_DEPTH && byte !== OPEN_LIST) throw notOpenSfm();
        if (depth === PART_DEPTH) part++;
        if (depth === SECTION_DEPTH) [isInMap, hasMembers, runStart] = [byte === OPEN_MAP, false, at + 1];
      } else if (byte === CLOSE_LIST || byte === CLOSE_MAP) {
        if (depth-- === SECTION_DEPTH && isInMap && hasMembers) {
          yield isWanted(section) ? run(at) : { part, section, members: [] };
        }
      } else if (byte === COLON && depth === SECTION_DEPTH) {
        // This turns the members into a list of keys and values.
        [bytes[at], hasMembers] = [COMMA, true];
        continue;
      } else if (byte !== COMMA) {
        if (depth <= 0 && byte > 0x20) throw notOpenSfm();
        if (depth > 0) continue;
      }
      if (depth <= SECTION_DEPTH && (depth < SECTION_DEPTH || (byte !== CLOSE_LIST && byte !== CLOSE_MAP))) {
        [done, depthWhenDone] = [at + 1, depth];
      }
    }
    if (offset + bytes.length === source.size) break;
    depth = depthWhenDone;
    if (depth === SECTION_DEPTH && isInMap && done > runStart && isWanted(section)) yield run(done - 1);
    if (done === 0 && blockBytes >= MAX_MEMBER_BYTES) {
      throw new InputError(`an entry takes over ${MAX_MEMBER_BYTES / MEGABYTE} MB, which is the limit`);
    }
    blockBytes = done === 0 ? 4 * blockBytes : BLOCK_BYTES;
    offset += done;
  }
  if (depth > 0) throw cutShort('its JSON is not closed');
}

export function notOpenSfm(): InputError {
  return new InputError('this is not an OpenSfM reconstruction, which is a JSON list with "cameras" and "shots"');
}

function parseMembers(bytes: Uint8Array, start: number, end: number, section: string): [string, unknown][] {
  let flat: unknown[];
  try {
    // Python writes these words for numbers that JSON has no way to spell.
    const text = decodeText(bytes.subarray(start, end));
    flat = JSON.parse(`[${text.replace(/(?<=[\s:,[])(NaN|-?Infinity)(?=[\s,\]}])/g, 'null')}]`);
  } catch {
    throw new InputError(`the JSON of ${quoted(section)} is damaged`);
  }
  return Array.from({ length: flat.length >> 1 }, (_, index) => [String(flat[2 * index]), flat[2 * index + 1]]);
}
