import type { Job } from '../../../core/job.ts';
import { type Bounds, emptyBounds, unionOf } from '../../../geometry/bounds.ts';
import { type Chunk, type CloudData, readChunkPositions } from '../../../geometry/cloud/cloud.ts';

/** In cells. A tile is filtered with a margin round it, so that it sees past the roofs that its border cuts. */
const [MOST_SIDE, TILE_MARGIN] = [1024, 128];
/** A site that would fit one tile is halved, for two threads, if it is longer than this. */
const HALVED_SIDE = 640;

/** Columns run along x and rows along the other level axis. Each range stops before its end. */
export interface CellRange {
  column: [number, number];
  row: [number, number];
}

/** Where cell 0, 0 begins, and which axes are level. */
export interface GroundLattice {
  east: number;
  north: number;
  /** A height of the site, which keeps float32 heights fine. */
  level: number;
  cell: number;
  northAxis: number;
  upAxis: number;
}

export interface Tile {
  /** The cells whose points it classifies. */
  core: CellRange;
  /** The cells that it looks at. */
  window: CellRange;
  /** Those that have points in the window. */
  chunks: Chunk[];
}

/** Only tiles that hold points are made, so a corridor or a far stray costs nothing for the emptiness round it. */
export async function planTiles(job: Job, cloud: CloudData, lattice: GroundLattice): Promise<Tile[]> {
  const sides = tileSides(cloud, lattice);
  const pieces: { chunk: Chunk; range: CellRange }[] = [];
  const cores = new Map<string, CellRange>();
  for (const chunk of cloud.chunks) {
    await job.advance('Dividing the site', chunk.first / cloud.pointCount);
    for (const range of await rangesOf(job, cloud, chunk, lattice, sides)) {
      pieces.push({ chunk, range });
      const tiles = mapRange((axis) => [
        Math.floor(range[axis][0] / sides[axis]),
        Math.ceil(range[axis][1] / sides[axis]),
      ]);
      for (let row = tiles.row[0]; row < tiles.row[1]; row++)
        for (let column = tiles.column[0]; column < tiles.column[1]; column++)
          cores.set(`${column} ${row}`, { column: spanOf(column, sides.column), row: spanOf(row, sides.row) });
    }
  }
  return [...cores.values()].map((core) => {
    const reach = mapRange((axis) => [core[axis][0] - TILE_MARGIN, core[axis][1] + TILE_MARGIN]);
    const near = pieces.filter(({ range }) => AXES.every((axis) => overlaps(range[axis], reach[axis])));
    const window = mapRange((axis) => [
      Math.max(
        reach[axis][0],
        near.reduce((least, { range }) => Math.min(least, range[axis][0]), Infinity),
      ),
      Math.min(
        reach[axis][1],
        near.reduce((most, { range }) => Math.max(most, range[axis][1]), -Infinity),
      ),
    ]);
    return { core, window, chunks: [...new Set(near.map(({ chunk }) => chunk))] };
  });
}

const AXES = ['column', 'row'] as const;
const spanOf = (tile: number, side: number): [number, number] => [tile * side, (tile + 1) * side];
const overlaps = (a: number[], b: number[]): boolean => a[0] < b[1] && b[0] < a[1];

type Sides = Record<keyof CellRange, number>;

/** Equal tiles that just cover the site, so that threads have equal work. */
function tileSides({ chunks }: CloudData, { east, north, cell, northAxis }: GroundLattice): Sides {
  const { max } = unionOf(chunks);
  const lengths = [max[0] - east, max[northAxis] - north].map((length) => Math.floor(length / cell) + 2);
  const counts = lengths.map((length) => Math.ceil(length / MOST_SIDE));
  const longest = Math.max(...lengths);
  if (longest > HALVED_SIDE && longest <= MOST_SIDE) counts[lengths.indexOf(longest)] = 2;
  return { column: Math.ceil(lengths[0] / counts[0]), row: Math.ceil(lengths[1] / counts[1]) };
}

function mapRange(span: (axis: keyof CellRange) => [number, number]): CellRange {
  return { column: span('column'), row: span('row') };
}

/** The cells that a chunk reaches: one range, or one for each tile if its points are scattered. */
async function rangesOf(
  job: Job,
  cloud: CloudData,
  chunk: Chunk,
  lattice: GroundLattice,
  sides: Sides,
): Promise<CellRange[]> {
  const { east, north, cell, northAxis } = lattice;
  // A cell to spare on each side takes in the rounding of float32 positions.
  const rangeOf = ({ min, max }: Bounds): CellRange => ({
    column: [Math.floor((min[0] - east) / cell) - 1, Math.floor((max[0] - east) / cell) + 2],
    row: [Math.floor((min[northAxis] - north) / cell) - 1, Math.floor((max[northAxis] - north) / cell) + 2],
  });
  const whole = rangeOf(chunk);
  if (AXES.every((axis) => whole[axis][1] - whole[axis][0] < MOST_SIDE)) return [whole];
  const positions = await readChunkPositions(job.store, cloud, chunk);
  const boxes = new Map<string, Bounds>();
  for (let at = 0; at < positions.length; at += 3) {
    const [x, y, z] = chunk.origin.map((origin, axis) => origin + positions[at + axis]);
    const key = `${Math.floor((x - east) / cell / sides.column)} ${Math.floor(((northAxis === 1 ? y : z) - north) / cell / sides.row)}`;
    boxes.set(key, unionOf([boxes.get(key) ?? emptyBounds(), { min: [x, y, z], max: [x, y, z] }]));
  }
  return [...boxes.values()].map(rangeOf);
}
