import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { grouped } from '../../core/wording.ts';
import type { RawMesh } from '../../geometry/build-mesh.ts';
import { checkMeshSize } from '../../geometry/face-list.ts';
import type { NamedPart } from '../../geometry/named-parts.ts';
import { cross, dot, vectorAt } from '../../geometry/vector.ts';
import type { ArchiveContents, BuildItem, ModelObject } from './model-part.ts';
import type { Transform } from './values.ts';

const MAX_PLACINGS = 1_000_000;
const MAX_DEPTH = 256;

type Lookup = (placing: BuildItem) => ModelObject;

interface Totals {
  placings: number;
  vertices: number;
  triangles: number;
}

/** Every showing of every object, as one mesh. */
export async function placeObjects(
  job: Job,
  contents: ArchiveContents,
  items: BuildItem[],
  find: Lookup,
): Promise<RawMesh> {
  const totals = totalsOf(items, find, new Map(), 0);
  checkMeshSize(totals.triangles, 'triangles');
  checkMeshSize(totals.vertices, 'vertices');
  if (totals.placings > MAX_PLACINGS)
    throw new InputError(`the model has more than ${grouped(MAX_PLACINGS)} parts, which is the limit`);

  const points = new Float64Array(3 * totals.vertices);
  const indices = new Uint32Array(3 * totals.triangles);
  const ownPaints = contents.paints.isEmpty ? undefined : contents.paints.toArray(contents.triangles.count);
  const paints = new Uint32Array(ownPaints ? indices.length : 0);
  let [vertex, corner] = [0, 0];
  const parts: NamedPart[] = [];
  const pending = items.toReversed();
  for (let placing = pending.pop(); placing; placing = pending.pop()) {
    await job.advance('Placing', corner / indices.length);
    const { transform } = placing;
    const { vertices, triangles, components, name: own } = find(placing);
    const name = own || placing.outerName || '';
    parts.push({ name, triangleCount: triangles[1] - triangles[0] });
    move(contents.points.values.subarray(3 * vertices[0], 3 * vertices[1]), transform, points.subarray(3 * vertex));
    // A mirrored part's triangles are turned over, to keep facing outwards.
    const isMirrored = dot(vectorAt(transform, 0), cross(vectorAt(transform, 1), vectorAt(transform, 2))) < 0;
    for (let at = 3 * triangles[0]; at < 3 * triangles[1]; at++, corner++) {
      const from = isMirrored ? at + 2 - 2 * (at % 3) : at;
      indices[corner] = vertex + contents.triangles.values[from];
      if (ownPaints) paints[corner] = ownPaints[from];
    }
    vertex += vertices[1] - vertices[0];
    for (const component of components.toReversed())
      pending.push({ ...component, outerName: name, transform: nestedIn(component.transform, transform) });
  }
  return ownPaints ? contents.palette.paint({ points, indices, parts }, paints) : { points, indices, parts };
}

/** Counts each object once, so that nested repeats are refused before any is made. */
function totalsOf(placings: BuildItem[], find: Lookup, known: Map<ModelObject, Totals>, depth: number): Totals {
  if (depth > MAX_DEPTH) throw new InputError(`an object contains itself, or they nest more than ${MAX_DEPTH} deep`);
  const totals = { placings: 0, vertices: 0, triangles: 0 };
  for (const object of placings.map(find)) {
    const inner = known.get(object) ?? totalsOf(object.components, find, known, depth + 1);
    known.set(object, inner);
    totals.placings += inner.placings + 1;
    totals.vertices += inner.vertices + object.vertices[1] - object.vertices[0];
    totals.triangles += inner.triangles + object.triangles[1] - object.triangles[0];
  }
  return totals;
}

export function nestedIn(inner: Transform, outer: Transform): Transform {
  return inner.map((_, at) => {
    const [row, axis] = [at - (at % 3), at % 3];
    const turned = inner[row] * outer[axis] + inner[row + 1] * outer[3 + axis] + inner[row + 2] * outer[6 + axis];
    return row === 9 ? turned + outer[at] : turned;
  });
}

function move(from: Float64Array, terms: Transform, into: Float64Array): void {
  for (let axis = 0; axis < 3; axis++) {
    const [x, y, z, shift] = [terms[axis], terms[3 + axis], terms[6 + axis], terms[9 + axis]];
    for (let at = 0; at < from.length; at += 3)
      into[at + axis] = x * from[at] + y * from[at + 1] + z * from[at + 2] + shift;
  }
}
