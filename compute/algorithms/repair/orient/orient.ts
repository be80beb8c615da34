import type { Job } from '../../../core/job.ts';
import { asNumbers } from '../../../core/scalars.ts';
import { type Column, NORMAL } from '../../../geometry/attribute.ts';
import type { Mesh } from '../../../geometry/mesh.ts';
import type { Connectivity } from '../../../geometry/topology/surface.ts';
import { normalOf, triangleOf } from '../../../geometry/topology/triangles.ts';
import { dot, vectorAt } from '../../../geometry/vector.ts';
import type { CleanStep } from '../clean-step.ts';
import { borderLoops, facesAcross } from '../holes/border-loops.ts';
import { enclosureOf, MAX_OPENING } from '../shells/enclosure.ts';
import { joinedSheets, sheetsOf } from '../shells/shell-triangles.ts';
import { facesToTurn, turnedPoints } from './agree-faces.ts';
import { nestTriangleLists } from './nesting.ts';

/** Makes each sheet face the way most of its area does, then turns round the shells that are inside out. */
export async function orientFaces(
  job: Job,
  surface: Connectivity,
  diagonal: () => number,
): Promise<CleanStep & { flips: Uint8Array }> {
  const { mesh } = surface;
  const flips = await facesToTurn(job, surface);
  const sheetOf = await sheetsOf(job, surface);
  // A bore that has lost the faces at both its ends still belongs to its part, and must go on facing inwards.
  const missing = sheetOf.some(Boolean)
    ? await facesAcross(job, surface, borderLoops(surface, flips), diagonal, flips)
    : [];
  const linked = missing.map(({ loops }) => loops.map(([side]) => triangleOf(side)));
  const agreed = { positions: mesh.positions, indices: turnedPoints(mesh.indices, flips) };
  const enclosing = joinedSheets(surface, sheetOf, flips, linked)
    .map((triangles) => ({ triangles, ...enclosureOf(agreed, triangles) }))
    .filter(({ opening, volume }) => opening <= MAX_OPENING && volume !== 0);
  const shells = enclosing.map(({ triangles }) => triangles);
  const volumes = enclosing.map(({ volume }) => volume);
  const { isInsideOut } = nestTriangleLists(agreed, shells, volumes);
  for (const triangles of shells.filter((_, shell) => isInsideOut[shell]))
    for (let at = 0; at < triangles.length; at++) flips[triangles[at]] ^= 1;

  let count = 0;
  for (let at = flips.indexOf(1); at >= 0; at = flips.indexOf(1, at + 1)) count++;
  const turned = { ...mesh, indices: turnedPoints(mesh.indices, flips) };
  const columns = mesh.columns.map((column) =>
    count > 0 && column.name === NORMAL && column.components === 3 ? agreeingNormals(turned, column, flips) : column,
  );
  return { mesh: { ...turned, columns }, count, flips };
}

/** A file's normals may be right where its faces were wrong, so only those that now point backwards are reversed. */
function agreeingNormals(mesh: Mesh, column: Column, flips: Uint8Array): Column {
  if (column.type.startsWith('u') || column.scaling) return column;
  const bytes = column.bytes.slice();
  const normals = asNumbers(column.type, bytes);
  const agreement = new Float64Array(normals.length / 3);
  const isTouched = new Uint8Array(agreement.length);
  for (let triangle = 0; triangle < flips.length; triangle++) {
    const facing = normalOf(mesh, triangle);
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      const vertex = mesh.indices[corner];
      agreement[vertex] += dot(facing, vectorAt(normals, vertex));
      isTouched[vertex] |= flips[triangle];
    }
  }
  for (let vertex = 0; vertex < agreement.length; vertex++)
    if (isTouched[vertex] && agreement[vertex] < 0)
      for (let axis = 0; axis < 3; axis++) normals[3 * vertex + axis] *= -1;
  return { ...column, bytes };
}
