import type { Job } from '../../core/job.ts';
import { centreOf, diagonalOf } from '../../geometry/bounds.ts';
import { add, scale } from '../../geometry/vector.ts';
import { combine } from './combine.ts';
import { boundsOfSolid, CAP, NEW_FACE, type Polyhedron, pieceWhere } from './solid.ts';

/** In diagonals from the middle: a place that lies in the plane of no drawn face. */
const APEX = [0.5477, 0.6325, 0.8367] as const;

/** The parts of open surfaces that lie outside a solid, or inside it. A cone closes them meanwhile. */
export async function trimSheets(
  job: Job,
  sheets: Polyhedron,
  solid: Polyhedron,
  keep: 'outside' | 'inside',
): Promise<Polyhedron> {
  if (sheets.faces.length === 0) return sheets;
  const cutter = { ...solid, faces: solid.faces.map(() => NEW_FACE) };
  const result = await combine(job, coned(sheets), cutter, keep === 'outside' ? 'subtract' : 'intersect');
  return pieceWhere(result, (triangle) => result.faces[triangle] < CAP);
}

function coned(sheets: Polyhedron): Polyhedron {
  const { points, indices, faces } = sheets;
  const apex = points.length / 3;
  const balances = new Map<number, number>();
  for (let corner = 0; corner < indices.length; corner++) {
    const [from, to] = [indices[corner], indices[corner % 3 === 2 ? corner - 2 : corner + 1]];
    const edge = Math.min(from, to) * apex + Math.max(from, to);
    const balance = (balances.get(edge) ?? 0) + Math.sign(to - from);
    if (balance === 0) balances.delete(edge);
    else balances.set(edge, balance);
  }
  const cone = [...balances].flatMap(([edge, balance]) => {
    const [low, high] = [Math.floor(edge / apex), edge % apex];
    return Array.from({ length: Math.abs(balance) }, () =>
      balance > 0 ? [high, low, apex] : [low, high, apex],
    ).flat();
  });
  const bounds = boundsOfSolid(sheets);
  const closed = {
    points: new Float64Array(points.length + 3),
    indices: new Uint32Array(indices.length + cone.length),
    faces: new Uint32Array(faces.length + cone.length / 3).fill(CAP),
  };
  closed.points.set(points);
  closed.points.set(add(centreOf(bounds), scale([...APEX], diagonalOf(bounds))), points.length);
  closed.indices.set(indices);
  closed.indices.set(cone, indices.length);
  closed.faces.set(faces);
  return closed;
}
