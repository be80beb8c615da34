import { type Column, elementBytes } from '../../geometry/attribute.ts';
import { firstAtSamePosition } from '../../geometry/weld.ts';

/** The distinct positions of a mesh, for formats that keep seams apart from connectivity. */
export interface SharedPositions {
  /** The first vertex at each position. */
  vertices: Uint32Array;
  /** For each vertex, its place in `vertices`. */
  places: Uint32Array;
}

export function sharePositions(positions: Float32Array): SharedPositions {
  const places = firstAtSamePosition(positions);
  const vertices = new Uint32Array(places.length);
  let count = 0;
  for (let vertex = 0; vertex < places.length; vertex++) {
    const first = places[vertex];
    if (first === vertex) vertices[count] = vertex;
    places[vertex] = first === vertex ? count++ : places[first];
  }
  return { vertices: vertices.subarray(0, count), places };
}

/** Whether sharing positions would lose some of a column's values. */
export function differsAtSeams(column: Column, { vertices, places }: SharedPositions): boolean {
  const size = elementBytes(column);
  for (let vertex = 0; vertex < places.length; vertex++) {
    const first = vertices[places[vertex]];
    for (let at = 0; first !== vertex && at < size; at++) {
      if (column.bytes[vertex * size + at] !== column.bytes[first * size + at]) return true;
    }
  }
  return false;
}
