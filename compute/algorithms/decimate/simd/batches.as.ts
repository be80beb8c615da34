// Sorts a mesh's triangles by cell, and cuts them into runs that each fit in a batch.

import { intAt, NONE, setFloat, setInt, takeFrom } from './arrays.as';
import { vertexAt } from './mesh.as';

/** The run that `countFitting` is filling, and how many vertices it has so far. */
export let batch = 0;
export let batchVertices = 0;

/** A triangle is in the cell of its first vertex. With an `order`, the counts have become starts, and this fills it. */
export function sortByCell(first: i32, end: i32, cells: usize, counts: usize, order: usize): void {
  for (let triangle = first; triangle < end; triangle++) {
    const place = takeFrom(counts, intAt(cells, vertexAt(3 * triangle)));
    if (order !== 0) setInt(order, place, triangle);
  }
}

/** Adds triangles to the batch while it has room for their vertices, and returns how many. `lasts` has each vertex's last batch. */
export function countFitting(first: i32, end: i32, order: usize, lasts: usize, shared: usize, mostVertices: i32): i32 {
  let place = first;
  for (; place < end && batchVertices + 3 <= mostVertices; place++) {
    for (let corner = 3 * intAt(order, place), stop = corner + 3; corner < stop; corner++) {
      const last = intAt(lasts, vertexAt(corner));
      if (last === batch) continue;
      batchVertices++;
      setInt(lasts, vertexAt(corner), batch);
      if (last !== NONE) setInt(shared, vertexAt(corner), 1);
    }
  }
  return place - first;
}

/** The vertices that batches share, and their neighbours: a batch must not join two vertices that another may join too. */
export function lockCuts(first: i32, end: i32, shared: usize, weights: usize): void {
  for (let at = 3 * first; at < 3 * end; at += 3) {
    if ((intAt(shared, vertexAt(at)) | intAt(shared, vertexAt(at + 1)) | intAt(shared, vertexAt(at + 2))) === 0)
      continue;
    for (let corner = at; corner < at + 3; corner++) setFloat(weights, vertexAt(corner), Infinity);
  }
}
