import { mix32 } from '../../core/random.ts';
import type { Surface } from '../distance/closest-point.ts';

/**
 * Not zero for each vertex on an edge that has no twin running the other way. Round any other vertex,
 * each neighbour is added once as the next vertex and taken away once as the previous one.
 */
export function openVertices({ positions, indices }: Surface): Int32Array {
  const balances = new Int32Array(positions.length / 3);
  for (let at = 0; at < indices.length; at += 3) {
    const a = mix32(indices[at]);
    const b = mix32(indices[at + 1]);
    const c = mix32(indices[at + 2]);
    balances[indices[at]] += b - c;
    balances[indices[at + 1]] += c - a;
    balances[indices[at + 2]] += a - b;
  }
  return balances;
}
