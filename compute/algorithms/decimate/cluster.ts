import { VertexWelder } from '../../geometry/weld.ts';
import { totalAreaOf } from './channels.ts';
import type { WorkMesh } from './work-mesh.ts';

/** About how many triangles a surface keeps for each cell's worth of its area. */
const TRIANGLES_PER_CELL = 2.8;
const MAX_ATTEMPTS = 4;

/** Merges the vertices in each cell of a grid, sized to leave about `target` triangles. */
export function cluster(mesh: WorkMesh, target: number): WorkMesh {
  if (mesh.indices.length <= 3 * target) return mesh;
  let cellSize = Math.sqrt((TRIANGLES_PER_CELL * totalAreaOf(mesh)) / target) || 1;
  let best = mesh;
  const miss = ({ indices }: WorkMesh): number => Math.abs(Math.log(indices.length / 3 / target));
  for (let attempt = 0; attempt < MAX_ATTEMPTS && miss(best) > 0.1; attempt++) {
    const result = clusterAt(mesh, cellSize);
    if (miss(result) < miss(best)) best = result;
    cellSize *= Math.max(0.5, Math.sqrt(result.indices.length / 3 / target));
  }
  return best;
}

function clusterAt(mesh: WorkMesh, cellSize: number): WorkMesh {
  const { indices, wedges } = mesh;
  const { positions, leaders } = mergeCells(mesh, cellSize);
  const seen = new VertexWelder();
  const kept = new Uint32Array(indices.length);
  const keptWedges = wedges && new Uint32Array(indices.length);
  let count = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const a = leaders[indices[at]];
    const b = leaders[indices[at + 1]];
    const c = leaders[indices[at + 2]];
    if (a === b || b === c || c === a) continue;
    // A triangle's sorted corners, taken as a point, tell whether it has come up before.
    const [least, greatest] = [Math.min(a, b, c), Math.max(a, b, c)];
    if (seen.indexOf(least, a + b + c - least - greatest, greatest) < count) continue;
    kept.set([a, b, c], 3 * count);
    if (wedges) keptWedges?.set(wedges.subarray(at, at + 3), 3 * count);
    count++;
  }
  return { ...mesh, positions, indices: kept.subarray(0, 3 * count), wedges: keptWedges?.subarray(0, 3 * count) };
}

/** Each cell's first vertex leads it, and moves to the mean of them all. */
function mergeCells(
  { positions, indices }: WorkMesh,
  cellSize: number,
): { positions: Float32Array; leaders: Int32Array } {
  const cells = new VertexWelder();
  const leaders = new Int32Array(positions.length / 3).fill(-1);
  const [leaderOfCell, sizes]: number[][] = [[], []];
  const means = positions.slice();
  for (let corner = 0; corner < indices.length; corner++) {
    const vertex = indices[corner];
    if (leaders[vertex] >= 0) continue;
    const at = 3 * vertex;
    const cell = cells.indexOf(
      Math.floor(positions[at] / cellSize),
      Math.floor(positions[at + 1] / cellSize),
      Math.floor(positions[at + 2] / cellSize),
    );
    if (cell === sizes.length) {
      leaderOfCell.push(vertex);
      sizes.push(0);
    }
    leaders[vertex] = leaderOfCell[cell];
    const [mean, size] = [3 * leaderOfCell[cell], ++sizes[cell]];
    for (let axis = 0; axis < 3; axis++) means[mean + axis] += (positions[at + axis] - means[mean + axis]) / size;
  }
  return { positions: means, leaders };
}
