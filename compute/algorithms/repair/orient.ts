import type { Job } from '../../core/job.ts';
import { asNumbers } from '../../core/scalars.ts';
import { type Column, NORMAL } from '../../geometry/attribute.ts';
import { type Bounds, boundsOfPoints } from '../../geometry/bounds.ts';
import { areaVector } from '../../geometry/distance/closest-point.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { inBatches } from '../../geometry/topology/batches.ts';
import type { Surface } from '../../geometry/topology/surface.ts';
import { normalOf, solidAngleOf, triangleOf } from '../../geometry/topology/triangles.ts';
import { dot, type Vec3, vectorAt } from '../../geometry/vector.ts';
import { borderLoops, facesAcross } from './border-loops.ts';
import { enclosureOf, MAX_OPENING } from './enclosure.ts';
import type { Repair } from './repair.ts';
import { joinedSheets, sheetsOf } from './sheets.ts';

const STAGE = 'Orienting';
/** These two keep the search for cavities linear. Past the second, a shell's bounds alone say what it holds. */
const MAX_HOSTS = 64;
const MAX_TESTS_PER_TRIANGLE = 16;

/** Sheets that together have an inside. */
interface Shell {
  triangles: Uint32Array;
  /** Negative if most of it faces inwards. */
  volume: number;
}

/** Makes each sheet face the way most of its area does, then turns round the shells that face inwards. */
export async function orientFaces(
  job: Job,
  surface: Surface,
  diagonal: () => number,
): Promise<Repair & { flips: Uint8Array }> {
  const { mesh } = surface;
  const sheets = await sheetsOf(job, surface);
  const { order, starts, flips } = sheets;
  await inBatches(job, STAGE, starts.length - 1, (first, end) => {
    for (let sheet = first; sheet < end; sheet++)
      followMajority(mesh, order.subarray(starts[sheet], starts[sheet + 1]), flips);
  });
  // A bore that has lost the faces at both its ends still belongs to its part, and must go on facing inwards.
  const missing =
    starts.length > 2 ? await facesAcross(job, surface, borderLoops(surface, flips), diagonal, flips) : [];
  const linked = missing.map(({ loops }) => loops.map(([side]) => triangleOf(side)));
  const shells: Shell[] = [];
  for (const triangles of joinedSheets(surface, sheets, linked)) {
    const { opening, volume } = enclosureOf(mesh, triangles, (triangle) => flips[triangle]);
    if (opening <= MAX_OPENING && volume !== 0) shells.push({ triangles, volume });
  }
  for (const { triangles } of await shellsToTurn(job, mesh, shells, flips)) turn(triangles, flips);

  const indices = mesh.indices.slice();
  let count = 0;
  for (let triangle = 0; triangle < flips.length; triangle++) {
    if (!flips[triangle]) continue;
    indices[3 * triangle + 1] = mesh.indices[3 * triangle + 2];
    indices[3 * triangle + 2] = mesh.indices[3 * triangle + 1];
    count++;
  }
  const turned = { ...mesh, indices };
  const columns = mesh.columns.map((column) =>
    count > 0 && column.name === NORMAL && column.components === 3 ? agreeingNormals(turned, column, flips) : column,
  );
  return { mesh: { ...turned, columns }, count, flips };
}

function turn(triangles: Uint32Array, flips: Uint8Array): void {
  for (let at = 0; at < triangles.length; at++) flips[triangles[at]] ^= 1;
}

function followMajority(mesh: Mesh, triangles: Uint32Array, flips: Uint8Array): void {
  if (!triangles.some((triangle) => flips[triangle])) return;
  const normal = new Float64Array(3);
  let vote = 0;
  for (let at = 0; at < triangles.length; at++)
    vote += (1 - 2 * flips[triangles[at]]) * areaVector(mesh, triangles[at], normal);
  if (vote < 0) turn(triangles, flips);
}

/** A shell inside a solid turns only if that does, so that the cavity of a hollow part stays a cavity. */
async function shellsToTurn(job: Job, mesh: Mesh, shells: Shell[], flips: Uint8Array): Promise<Shell[]> {
  const inward = shells.filter(({ volume }) => volume < 0);
  if (inward.length === 0 || inward.length === shells.length) return inward;
  const hosts: (Shell & { bounds: Bounds; isTurned: boolean })[] = [];
  const turned: Shell[] = [];
  let testsLeft = MAX_TESTS_PER_TRIANGLE * flips.length;
  for (const [index, shell] of shells.sort((a, b) => Math.abs(b.volume) - Math.abs(a.volume)).entries()) {
    await job.advance(STAGE, index / shells.length);
    const vertices = new Uint32Array(3 * shell.triangles.length).map(
      (_, at) => mesh.indices[3 * shell.triangles[Math.floor(at / 3)] + (at % 3)],
    );
    const bounds = boundsOfPoints(mesh.positions, vertices);
    const around = hosts.filter(({ triangles, bounds: { min, max } }) => {
      if (![0, 1, 2].every((axis) => min[axis] < bounds.min[axis] && bounds.max[axis] < max[axis])) return false;
      testsLeft -= triangles.length;
      return testsLeft < 0 || surrounds(mesh, triangles, flips, vectorAt(mesh.positions, vertices[0]));
    });
    const isInSolid = around.reduce((winding, host) => winding + (host.volume < 0 === host.isTurned ? 1 : -1), 0) > 0;
    const isTurned = isInSolid ? around[0].isTurned : shell.volume < 0;
    const limit = around.length > 0 ? MAX_HOSTS : 2 * MAX_HOSTS;
    if (hosts.length < limit) hosts.push({ ...shell, bounds, isTurned });
    if (isTurned) turned.push(shell);
  }
  return turned;
}

function surrounds(mesh: Mesh, triangles: Uint32Array, flips: Uint8Array, point: Vec3): boolean {
  let angle = 0;
  for (const triangle of triangles) angle += (1 - 2 * flips[triangle]) * solidAngleOf(mesh, triangle, point);
  return Math.abs(angle) > 2 * Math.PI;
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
