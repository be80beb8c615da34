import { sheetsOf } from '../../algorithms/repair/sheets.ts';
import type { Job } from '../../core/job.ts';
import { asNumbers } from '../../core/scalars.ts';
import { type Column, NORMAL } from '../../geometry/attribute.ts';
import { type Bounds, boundsOfPoints } from '../../geometry/bounds.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { inBatches } from '../../geometry/topology/batches.ts';
import type { Surface } from '../../geometry/topology/surface.ts';
import { normalOf, solidAngleOf } from '../../geometry/topology/triangles.ts';
import { dot, length, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import type { Repair } from './repair.ts';

const STAGE = 'Orienting';
/** A sheet has an inside if its openings, seen from any one way, come to at most this share of its area. */
const MAX_OPENING = 0.25;
/** These two keep the search for cavities linear. Past the second, a shell's bounds alone say what it holds. */
const MAX_HOSTS = 64;
const MAX_TESTS_PER_TRIANGLE = 16;

/** A sheet that has an inside. */
interface Shell {
  triangles: Uint32Array;
  /** Negative if most of it faces inwards. */
  volume: number;
}

/** Makes each sheet face the way most of its area does, then turns round the shells that face inwards. */
export async function orientFaces(job: Job, surface: Surface): Promise<Repair & { flips: Uint8Array }> {
  const { mesh } = surface;
  const { order, starts, flips } = await sheetsOf(job, surface);
  const shells: Shell[] = [];
  await inBatches(job, STAGE, starts.length - 1, (first, end) => {
    for (let sheet = first; sheet < end; sheet++) {
      const triangles = order.subarray(starts[sheet], starts[sheet + 1]);
      const volume = followMajority(mesh, triangles, flips);
      if (volume !== 0) shells.push({ triangles, volume });
    }
  });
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

/** Returns the signed volume that the sheet then holds, or 0 if it has no inside. */
function followMajority(mesh: Mesh, triangles: Uint32Array, flips: Uint8Array): number {
  const start = vectorAt(mesh.positions, mesh.indices[3 * triangles[0]]);
  const opening: Vec3 = [0, 0, 0];
  const moment: Vec3 = [0, 0, 0];
  let [area, vote, volume] = [0, 0, 0];
  for (let at = 0; at < triangles.length; at++) {
    const triangle = triangles[at];
    const sign = 1 - 2 * flips[triangle];
    const normal = normalOf(mesh, triangle);
    const size = length(normal);
    const corner = subtract(vectorAt(mesh.positions, mesh.indices[3 * triangle]), start);
    area += size;
    vote += sign * size;
    volume += sign * dot(normal, corner);
    for (let axis = 0; axis < 3; axis++) {
      opening[axis] += sign * normal[axis];
      moment[axis] += size * corner[axis];
    }
  }
  if (vote < 0) turn(triangles, flips);
  if (area === 0 || length(opening) > MAX_OPENING * area) return 0;
  // An open sheet's volume depends on the point that it is measured from, which is moved to its centre.
  return ((vote < 0 ? -1 : 1) * (volume - dot(opening, moment) / area)) / 6;
}

/** A shell inside another turns only if that one does, so that the cavity of a hollow part stays a cavity. */
async function shellsToTurn(job: Job, mesh: Mesh, shells: Shell[], flips: Uint8Array): Promise<Shell[]> {
  const inward = shells.filter(({ volume }) => volume < 0);
  if (inward.length === 0 || inward.length === shells.length) return inward;
  const hosts: (Shell & { bounds: Bounds })[] = [];
  const turned: Shell[] = [];
  let testsLeft = MAX_TESTS_PER_TRIANGLE * flips.length;
  for (const [index, shell] of shells.sort((a, b) => Math.abs(b.volume) - Math.abs(a.volume)).entries()) {
    await job.advance(STAGE, index / shells.length);
    const vertices = new Uint32Array(3 * shell.triangles.length).map(
      (_, at) => mesh.indices[3 * shell.triangles[Math.floor(at / 3)] + (at % 3)],
    );
    const bounds = boundsOfPoints(mesh.positions, vertices);
    const host = hosts.find(({ triangles, bounds: { min, max } }) => {
      if (![0, 1, 2].every((axis) => min[axis] < bounds.min[axis] && bounds.max[axis] < max[axis])) return false;
      testsLeft -= triangles.length;
      return testsLeft < 0 || surrounds(mesh, triangles, flips, vectorAt(mesh.positions, vertices[0]));
    });
    if (!host && hosts.length < MAX_HOSTS) hosts.push({ ...shell, bounds });
    if ((host ?? shell).volume < 0) turned.push(shell);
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
