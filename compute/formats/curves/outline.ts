// The closed shapes of a map or a drawing, as seen from above.
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { byteSize, grouped } from '../../core/wording.ts';
import type { Frame } from '../../geometry/frame.ts';
import type { Pair } from '../../geometry/raster/raster.ts';
import { withFile } from '../cameras/project-files.ts';
import { readDxfShapes } from '../dxf/read-shapes.ts';
import { readGeoJsonShapes } from '../geojson/read-shapes.ts';
import { type FileSystem, readRange } from '../io/files.ts';
import { decodeText } from '../text/decode-text.ts';

const MAX_OUTLINE_BYTES = 64 * MEGABYTE;
const [MAX_CORNERS, MAX_RINGS] = [20_000, 500];

export interface Outline extends Partial<Pick<Frame, 'crs' | 'units'>> {
  rings: Pair[][];
}

/** What a reader finds: rings, and lines that are not said to be closed. */
export interface Shapes extends Outline {
  lines: Pair[][];
}

export function readOutline(job: Job, files: FileSystem, path: string): Promise<Outline> {
  return withFile(job, files, path, async (source) => {
    if (source.size > MAX_OUTLINE_BYTES)
      throw new InputError(`an outline's file may be ${byteSize(MAX_OUTLINE_BYTES)} at most`);
    const text = decodeText(await readRange(source, 0, source.size)).trimStart();
    const isDxf = /^(0|999)[ \t]*[\r\n]/.test(text);
    if (!isDxf && !text.startsWith('{')) throw new InputError('an outline must be GeoJSON, or DXF saved as text');
    const { rings, lines, ...frame } = isDxf ? readDxfShapes(text) : readGeoJsonShapes(text);
    if (![...rings, ...lines].every((shape) => shape.every((corner) => corner.every(Number.isFinite))))
      throw new InputError('a corner of the outline is not a number');
    const chains = joined(lines);
    const closed = [...rings, ...chains.filter((chain) => keyOf(chain[0]) === keyOf(chain[chain.length - 1]))];
    // A lone line that was left open is meant as the outline. Among closed shapes, open ones are other drawing.
    const found = (closed.length === 0 && chains.length === 1 ? chains : closed).filter(({ length }) => length >= 3);
    if (found.length === 0) throw new InputError('it holds no polygon, closed polyline or circle');
    if (found.length > MAX_RINGS || found.flat().length > MAX_CORNERS)
      throw new InputError(
        `it holds over ${MAX_RINGS} shapes or ${grouped(MAX_CORNERS)} corners; save the outline in a file of its own`,
      );
    return { ...frame, rings: found };
  });
}

/** Ends within a ten-millionth meet, which is a centimetre even in degrees. */
const keyOf = (corner: Pair): string => corner.map((value) => Math.round(value * 1e7)).join();

/** Lines that meet end to end, as one each. */
function joined(lines: Pair[][]): Pair[][] {
  const left = new Set(lines.filter(({ length }) => length > 1));
  const byEnd = new Map<string, Pair[][]>();
  for (const line of left)
    for (const key of [line[0], line[line.length - 1]].map(keyOf))
      if (!byEnd.get(key)?.push(line)) byEnd.set(key, [line]);
  const chains: Pair[][] = [];
  for (const first of left) {
    left.delete(first);
    const chain = [...first];
    for (let side = 0; side < 2; side++, chain.reverse()) {
      for (let end = keyOf(chain[chain.length - 1]); end !== keyOf(chain[0]); end = keyOf(chain[chain.length - 1])) {
        const candidates = byEnd.get(end) ?? [];
        let next = candidates.pop();
        while (next && !left.delete(next)) next = candidates.pop();
        if (!next) break;
        for (const corner of (keyOf(next[0]) === end ? next : next.toReversed()).slice(1)) chain.push(corner);
      }
    }
    chains.push(chain);
  }
  return chains;
}
