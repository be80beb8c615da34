import { countBits, lowestBit } from '../../core/bits.ts';
import type { Job } from '../../core/job.ts';
import { TripleList } from '../../core/triple-list.ts';
import { CUBE_CASES, CUBE_EDGES } from '../../geometry/cube-cases.ts';
import { BRICK_SIDE } from '../../geometry/voxel-grid.ts';
import type { BitGrid } from '../morphology/bit-grid.ts';
import { CUBE_LOSSES } from './cube-losses.ts';
import type { GridSurface } from './restore-volume.ts';

/**
 * The first x and y of each block of 32 x 32 x 32 cubes, from layer `z` up, that may hold some surface. Cube x, y, z
 * joins the centres of the voxels from x - 1, y - 1, z - 1 to x, y, z.
 */
function busyTiles(bits: BitGrid, z: number): [number, number][] {
  const tiles: [number, number][] = [];
  for (let y = 0; y <= bits.dims[1]; y += BRICK_SIDE) {
    for (let x = 0; x <= bits.dims[0]; x += BRICK_SIDE) {
      if (bits.fillOf([x - 1, y - 1, z - 1], [x + 31, y + 31, z + 31]) === 'mixed') tiles.push([x, y]);
    }
  }
  return tiles;
}

async function forEachBusyRow(
  job: Job,
  stage: string,
  bits: BitGrid,
  visit: (x: number, y: number, z: number) => void,
): Promise<void> {
  const [, height, depth] = bits.dims;
  let tiles: [number, number][] = [];
  for (let z = 0; z <= depth; z++) {
    await job.advance(stage, z / depth);
    if (z % BRICK_SIDE === 0) tiles = busyTiles(bits, z);
    for (const [x, firstY] of tiles) {
      for (let y = firstY; y < firstY + BRICK_SIDE && y <= height; y++) visit(x, y, z);
    }
  }
}

/** The vertices that the surface will have. */
export async function countFaces(job: Job, bits: BitGrid): Promise<number> {
  let count = 0;
  await forEachBusyRow(job, 'Counting faces', bits, (x, y, z) => {
    const row = bits.row(x, y, z);
    count +=
      countBits(row ^ bits.word(x - 1, y, z)) +
      countBits(row ^ bits.row(x, y - 1, z)) +
      countBits(row ^ bits.row(x, y, z - 1));
  });
  return count;
}

/** Marching cubes, with a vertex in the middle of each face between a set voxel and an unset one. */
export async function march(job: Job, bits: BitGrid, faceCount: number): Promise<GridSurface> {
  const stride = bits.dims[0] + 1;
  const planeSize = 3 * stride * (bits.dims[1] + 1);
  // For the last two layers, the vertices on the three low faces of each voxel.
  const vertexAt = new Uint32Array(2 * planeSize);
  const edgeOffsets = [0, 1].map((parity) =>
    Int32Array.from(CUBE_EDGES, ({ axis, high }) => {
      const plane = high & 4 ? parity : 1 - parity;
      return plane * planeSize + 3 * ((high & 1) - 1 + stride * (((high >> 1) & 1) - 1)) + axis;
    }),
  );
  const positions = new TripleList(Float32Array, faceCount);
  const triangles = new TripleList(Uint32Array, Math.ceil(2.02 * faceCount));
  const losses = new Float32Array(faceCount);
  const corners = new Int32Array(8);

  await forEachBusyRow(job, 'Meshing', bits, (firstX, y, z) => {
    let [any, all] = [0, -1];
    for (let c = 0; c < 8; c++) {
      corners[c] = bits.word(firstX - 1 + (c & 1), y - 1 + ((c >> 1) & 1), z - 1 + (c >> 2));
      any |= corners[c];
      all &= corners[c];
    }
    const offsets = edgeOffsets[z & 1];
    for (let rest = any & ~all; rest !== 0; rest &= rest - 1) {
      const bit = lowestBit(rest);
      const x = firstX + bit;
      let inside = 0;
      for (let c = 0; c < 8; c++) inside |= ((corners[c] >>> bit) & 1) << c;
      const cell = 3 * (x + stride * y);
      for (let axis = 0; axis < 3; axis++) {
        if (inside >> 7 === ((inside >> (7 - (1 << axis))) & 1)) continue;
        vertexAt[(z & 1) * planeSize + cell + axis] = positions.count;
        positions.push(axis === 0 ? x : x + 0.5, axis === 1 ? y : y + 0.5, axis === 2 ? z : z + 0.5);
      }
      const edges = CUBE_CASES[inside];
      const loss = CUBE_LOSSES[inside] / edges.length;
      for (let at = 0; at < edges.length; at += 3) {
        const a = vertexAt[cell + offsets[edges[at]]];
        const b = vertexAt[cell + offsets[edges[at + 1]]];
        const c = vertexAt[cell + offsets[edges[at + 2]]];
        triangles.push(a, b, c);
        losses[a] += loss;
        losses[b] += loss;
        losses[c] += loss;
      }
    }
  });
  return { anchors: positions.toArray(), indices: triangles.toArray(), losses };
}

/** Calls `visit` with the set voxel of each vertex's face, and the step from there to the unset one. */
export function forEachFace(
  bits: BitGrid,
  middles: Float32Array,
  visit: (vertex: number, x: number, y: number, z: number, stepX: number, stepY: number, stepZ: number) => void,
): void {
  for (let at = 0; at < middles.length; at += 3) {
    const x = Math.floor(middles[at]);
    const y = Math.floor(middles[at + 1]);
    const z = Math.floor(middles[at + 2]);
    const onX = Number(x === middles[at]);
    const onY = Number(y === middles[at + 1]);
    const onZ = Number(z === middles[at + 2]);
    if (bits.isSet(x, y, z)) visit(at / 3, x, y, z, 0 - onX, 0 - onY, 0 - onZ);
    else visit(at / 3, x - onX, y - onY, z - onZ, onX, onY, onZ);
  }
}
