import { TripleList } from '../../core/triple-list.ts';
import { CUBE_CASES, CUBE_EDGES } from '../../geometry/cube-cases.ts';
import type { Surface } from '../../geometry/distance/closest-point.ts';
import { Brackets, findCrossings } from './crossings.ts';
import { follow } from './follow.ts';
import { AXIS_STEPS, CORNER_STEPS, indexOn, type Lattice } from './lattice.ts';

/** Tries on an edge before the guesses at its ends are doubted. */
const ROUNDS_ON_GUESSES = 2;

export interface Extraction extends Surface {
  /** Vertices that are not within the tolerance, because the solid angle jumps there. */
  misses: number;
}

/**
 * Marching cubes over the marked cells, with each vertex moved along its edge until it is within the tolerance. Where
 * that fails the edge's ends are measured, and the surface is followed again from there.
 */
export async function extractSurface(lattice: Lattice, cells: number[]): Promise<Extraction> {
  const points = new TripleList(Float32Array, cells.length);
  const missed = new Set<number>();
  for (let fresh = cells; fresh.length > 0; ) {
    const { nodes, axes } = bareEdges(lattice, fresh);
    const segments = segmentsOn(lattice, nodes, axes);
    const { points: found, isFound } = await findCrossings(lattice.level, segments);
    const doubted: number[] = [];
    for (let edge = 0; edge < nodes.length; edge++) {
      if (!isFound[edge] && segments.rounds[edge] === ROUNDS_ON_GUESSES) {
        doubted.push(nodes[edge], nodes[edge] + AXIS_STEPS[axes[edge]]);
        continue;
      }
      if (!isFound[edge]) missed.add(points.count);
      points.push(found[3 * edge], found[3 * edge + 1], found[3 * edge + 2]);
      const slot = lattice.slotOf(nodes[edge]);
      lattice.vertices[3 * slot + axes[edge]] = points.count;
    }
    await lattice.measure(doubted, 'Placing vertices', 1, 0);
    fresh = await follow(lattice, cellsRound(lattice, doubted), 1);
  }
  return joined(lattice, points.toArray(), missed);
}

function cellsRound({ size }: Lattice, nodes: number[]): number[] {
  const cells = new Set<number>();
  for (const node of nodes) {
    for (let corner = 0; corner < 8; corner++) {
      const isInLattice = (axis: number): boolean => indexOn(node, axis) !== ((corner >> axis) & 1 ? 0 : size);
      if (isInLattice(0) && isInLattice(1) && isInLattice(2)) cells.add(node - CORNER_STEPS[corner]);
    }
  }
  return [...cells];
}

/** The crossed edges with no vertex yet. Each edge belongs to the cell at whose lowest node it starts. */
function bareEdges(lattice: Lattice, cells: number[]): { nodes: number[]; axes: number[] } {
  const [nodes, axes]: number[][] = [[], []];
  for (const node of cells) {
    const isInside = lattice.gap(node) < 0;
    const slot = lattice.slotOf(node);
    for (let axis = 0; axis < 3; axis++) {
      if (lattice.gap(node + AXIS_STEPS[axis]) < 0 === isInside || lattice.vertices[3 * slot + axis] !== 0) continue;
      nodes.push(node);
      axes.push(axis);
    }
  }
  return { nodes, axes };
}

function segmentsOn(lattice: Lattice, nodes: number[], axes: number[]): Brackets {
  const segments = new Brackets(nodes.length);
  for (let edge = 0; edge < nodes.length; edge++) {
    const start = nodes[edge];
    const end = start + AXIS_STEPS[axes[edge]];
    for (let axis = 0; axis < 3; axis++)
      segments.starts[3 * edge + axis] = lattice.low[axis] + lattice.step * indexOn(start, axis);
    segments.spans[3 * edge + axes[edge]] = lattice.step;
    segments.gaps[2 * edge] = lattice.gap(start);
    segments.gaps[2 * edge + 1] = lattice.gap(end);
    if (!lattice.isMeasured(start) || !lattice.isMeasured(end)) segments.rounds[edge] = ROUNDS_ON_GUESSES;
  }
  return segments;
}

/** Leaves out the points on edges that are no longer crossed. */
function joined(lattice: Lattice, points: Float32Array, missed: Set<number>): Extraction {
  const cells = lattice.markedCells(1);
  const [positions, indices] = [
    new TripleList(Float32Array, points.length / 3),
    new TripleList(Uint32Array, points.length),
  ];
  const numbers = new Int32Array(points.length / 3).fill(-1);
  const vertexOn = (cell: number, edge: number): number => {
    const { low, axis } = CUBE_EDGES[edge];
    const point = lattice.vertices[3 * lattice.slotOf(cell + CORNER_STEPS[low]) + axis] - 1;
    if (numbers[point] < 0) {
      numbers[point] = positions.count;
      positions.push(points[3 * point], points[3 * point + 1], points[3 * point + 2]);
    }
    return numbers[point];
  };
  for (const cell of cells) {
    const edges = CUBE_CASES[lattice.insideCorners(cell, 1)];
    for (let at = 0; at < edges.length; at += 3)
      indices.push(vertexOn(cell, edges[at]), vertexOn(cell, edges[at + 1]), vertexOn(cell, edges[at + 2]));
  }
  const misses = [...missed].filter((point) => numbers[point] >= 0).length;
  return { positions: positions.toArray(), indices: indices.toArray(), misses };
}
