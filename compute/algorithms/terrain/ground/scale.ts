import { median } from '../../../core/quantile.ts';
import { mix32 } from '../../../core/random.ts';
import type { StoreReader } from '../../../core/store.ts';
import { sizeOf } from '../../../geometry/bounds.ts';
import { BLOCK_POINTS, type Chunk, type CloudData, readChunkPositions } from '../../../geometry/cloud/cloud.ts';
import { MICROMETRES, type Units } from '../../../geometry/frame.ts';

const SAMPLED_CHUNKS = 5;
const TABLE_SIZE = 2 ** 18;
/** In metres. No survey is both this sparse and this wide, so one that seems so is taken to have the usual spacing. */
const [SPARSE, WIDE, USUAL_SPACING] = [8, 8000, 0.3];
const LEAST_WIDTH = 15;

/** A cloud as seen from above: the distance between its points, and the side of a square as large as they cover. */
export interface Cover {
  spacing: number;
  width: number;
}

/** The lengths that the filter goes by, in the cloud's units. */
export interface GroundScale {
  metre: number;
  cell: number;
}

/** Unknown units are taken as metres, unless the spacing or the width of the site rules that out. */
export function groundScale({ spacing, width }: Cover, units: Units): GroundScale {
  let metre = 1;
  if (units !== 'unknown') metre = 1e6 / MICROMETRES[units];
  else if (spacing > SPARSE && width > WIDE) metre = spacing / USUAL_SPACING;
  // A scan smaller than any site, such as an object on a table, is treated as a model of one.
  metre = Math.min(metre, width / LEAST_WIDTH);
  return { metre, cell: 0.4 * metre + 0.85 * spacing };
}

/** From how many squares of about nine points a few chunks occupy. A point that is repeated counts once. */
export async function measureCover(store: StoreReader, cloud: CloudData, northAxis: number): Promise<Cover> {
  const count = Math.min(SAMPLED_CHUNKS, cloud.chunks.length);
  const [spacings, fractions]: number[][] = [[], []];
  for (let sample = 0; sample < count; sample++) {
    const point = ((sample + 0.5) / count) * cloud.pointCount;
    const chunk = cloud.chunks.findLast(({ first }) => first <= point) as Chunk;
    const positions = await readChunkPositions(store, cloud, chunk);
    const fraction = distinctFraction(positions);
    const distinct = fraction * chunk.count;
    const size = sizeOf(chunk);
    let spacing = Math.max(size[0], size[northAxis]) / Math.sqrt(distinct);
    for (let round = 0, before = Infinity; round < 24 && spacing > 0 && spacing < 0.9 * before; round++) {
      before = spacing;
      spacing *= Math.min(1, 3 * Math.sqrt(occupiedSquares(positions, northAxis, 3 * spacing) / distinct));
    }
    spacings.push(spacing);
    fractions.push(fraction);
  }
  const spacing = median(spacings);
  return { spacing, width: spacing * Math.sqrt(median(fractions) * cloud.pointCount) };
}

/** A chunk is sorted in space, so a run of it holds its own repeats. */
function distinctFraction(positions: Float32Array): number {
  const count = Math.min(BLOCK_POINTS, positions.length / 3);
  return new Set(Array.from({ length: count }, (_, i) => positions.subarray(3 * i, 3 * i + 3).join())).size / count;
}

function occupiedSquares(positions: Float32Array, northAxis: number, side: number): number {
  const table = new Uint8Array(TABLE_SIZE);
  let occupied = 0;
  for (let at = 0; at < positions.length; at += 3) {
    const row = Math.floor(positions[at + northAxis] / side);
    const slot = mix32(Math.floor(positions[at] / side) + Math.imul(row, 0x9e3779b1)) & (TABLE_SIZE - 1);
    occupied += 1 - table[slot];
    table[slot] = 1;
  }
  return occupied;
}
