import { type Column, elementBytes } from '../../geometry/attribute.ts';
import { firstAtSamePosition, VertexWelder } from '../../geometry/weld.ts';

/** The distinct positions of a mesh, for formats that keep seams apart from connectivity. */
export interface SharedPositions {
  /** The first vertex at each position. */
  vertices: Uint32Array;
  /** For each vertex, its place in `vertices`. */
  places: Uint32Array;
}

export function sharePositions(positions: Float32Array | Float64Array): SharedPositions {
  const places = positions instanceof Float32Array ? firstAtSamePosition(positions) : firstAtSameCoordinates(positions);
  const vertices = new Uint32Array(places.length);
  let count = 0;
  for (let vertex = 0; vertex < places.length; vertex++) {
    const first = places[vertex];
    if (first === vertex) vertices[count] = vertex;
    places[vertex] = first === vertex ? count++ : places[first];
  }
  return { vertices: vertices.subarray(0, count), places };
}

function firstAtSameCoordinates(points: Float64Array): Uint32Array {
  const [welder, firsts] = [new VertexWelder(points.length / 3), [] as number[]];
  return new Uint32Array(points.length / 3).map((_, vertex) => {
    const place = welder.indexOf(points[3 * vertex], points[3 * vertex + 1], points[3 * vertex + 2]);
    firsts[place] ??= vertex;
    return firsts[place];
  });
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
