import { InputError } from '../../../core/errors.ts';
import type { Job } from '../../../core/job.ts';
import { median } from '../../../core/quantile.ts';
import { seededRandom } from '../../../core/random.ts';
import { completeNormals } from '../../../geometry/complete-normals.ts';
import { sequence } from '../../../geometry/records.ts';
import { DisjointSets, membersOf } from '../../../geometry/topology/disjoint-sets.ts';
import { trianglesAt } from '../../../geometry/topology/triangles.ts';
import { vectorAt } from '../../../geometry/vector.ts';
import { CAP } from '../../boolean/solid.ts';
import { Bvh } from '../../spatial/bvh.ts';
import { enclosureOf } from '../shells/enclosure.ts';
import { collapseSlivers } from './collapse-slivers.ts';
import { ContactTest } from './contact-test.ts';
import { contactsNear, findContacts, maxPairsOf } from './contacts.loop.ts';
import { sinkFlushFaces } from './flush-faces.ts';
import { outerSurface } from './outer-surface.ts';
import { partPinches } from './pinches.ts';
import { type Skin, withTriangles } from './skin.ts';

/** As a fraction of the diagonal: what the cuts leave narrower than this is collapsed. */
const FINEST = 2 ** -19;
/** In tolerances: faces this near are flush, and solids that touch are parted by this much. */
const FLUSH = 4;
const PINCH_GAP = 8;
/** What still crosses after so many rounds is degenerate, so its points are pushed outwards, further each time. */
const PATIENT_ROUNDS = 3;
const FIRST_PUSH = 4;
const WIDENING = 2 ** 0.25;
const MAX_ROUNDS = 48;
/** A shell that the cuts leave, with less than this fraction of the area, is a chip or a bubble. */
const MAX_CHIP = 1e-4;

/**
 * Makes a closed skin, whose shells face outwards, the manifold boundary of its solid, with no two triangles meeting
 * in float32. It cuts exactly, rounds, collapses slivers, and does so again wherever that made new crossings, as in
 * Valque and Lazard's iterated snap rounding. Each round is linear in the triangles and the crossing pairs.
 */
export async function resolveCrossings(
  job: Job,
  given: Skin,
  diagonal: number,
): Promise<{ skin: Skin; crossingsRemoved: number }> {
  const maxPairs = maxPairsOf(job);
  const cutFaces = new Set<number>();
  let [skin, crossingsRemoved] = [given, 0];
  const test = new ContactTest(given);
  for (let triangle = 0; triangle < skin.faces.length; triangle++)
    if (skin.faces[triangle] === CAP || !test.hasArea(triangle))
      for (const point of vectorAt(skin.indices, triangle)) skin.isTouched[point] = 1;

  const tolerance = finestOf(skin, diagonal);
  for (let round = 0, isMoved = false; round < MAX_ROUNDS; round++) {
    const widening = WIDENING ** Math.max(0, round - PATIENT_ROUNDS);
    if (skin.isTouched.includes(1)) skin = collapseSlivers(skin, tolerance);
    if (skin.faces.length === 0) throw new InputError('the mesh encloses no volume');
    const bvh = new Bvh(skin);
    const pairs =
      round === 0
        ? (await findContacts(job, skin, maxPairs, bvh)).pairs
        : await contactsNear(job, skin, trianglesAt(skin.indices, skin.isTouched), maxPairs, bvh);
    if (round === 0) crossingsRemoved = pairs.length / 2;
    for (const triangle of pairs) cutFaces.add(skin.faces[triangle]);
    let moved: Skin | undefined;
    if (round === 0) moved = await sinkFlushFaces(job, skin, pairs, FLUSH * tolerance);
    else if (round >= PATIENT_ROUNDS && pairs.length > 0 && !isMoved)
      moved = pushedOut(skin, pairs, FIRST_PUSH * widening * tolerance, round);
    isMoved = moved !== undefined;
    skin = moved ?? (await outerSurface(job, skin, bvh, pairs));
    if (pairs.length > 0) continue;
    const parted = await partPinches(job, skin, PINCH_GAP * widening * tolerance);
    if (!parted) return { skin: withoutChips(skin, cutFaces, tolerance), crossingsRemoved };
    skin = parted;
  }
  throw new InputError('the surface is too tangled for 32-bit coordinates to hold apart; Voxelize can rebuild it');
}

/** Moves the points of `pairs` along their normals by about `distance`, each a little differently. */
function pushedOut(skin: Skin, pairs: number[], distance: number, seed: number): Skin {
  const [positions, isTouched] = [skin.positions.slice(), new Uint8Array(skin.isTouched.length)];
  const normals = new Float32Array(positions.length).fill(1);
  const points = new Set(pairs.flatMap((triangle) => vectorAt(skin.indices, triangle)));
  for (const point of points) normals.fill(0, 3 * point, 3 * point + 3);
  completeNormals(normals, positions, skin.indices);
  const random = seededRandom(seed);
  for (const point of points) {
    isTouched[point] = 1;
    for (let at = 3 * point; at < 3 * point + 3; at++) positions[at] += distance * (normals[at] + random() - 0.5);
  }
  return { ...skin, positions, isTouched };
}

/** The usual tolerance, or two steps of float32 where those are coarser. A far speck does not count. */
function finestOf({ positions }: Skin, diagonal: number): number {
  const stride = Math.ceil(positions.length / 3000);
  const reaches = sequence(Math.floor(positions.length / 3 / stride)).map((at) => at * stride);
  const reach = median(Array.from(reaches, (point) => Math.max(...vectorAt(positions, point).map(Math.abs))));
  return Math.max(FINEST * diagonal, 2 ** -22 * reach);
}

function withoutChips(skin: Skin, cutFaces: Set<number>, tolerance: number): Skin {
  if (cutFaces.size === 0) return skin;
  const { indices, faces } = skin;
  const sets = new DisjointSets(skin.isTouched.length);
  for (let at = 0; at < indices.length; at++) sets.join(indices[at], indices[at - (at % 3)]);
  const firstAt = new Uint32Array(skin.isTouched.length);
  const shells = membersOf(
    faces.map((_, triangle) => (firstAt[sets.find(indices[3 * triangle])] ||= triangle + 1)),
  ).map((triangles) => ({ triangles, ...enclosureOf(skin, triangles) }));
  const largest = shells.reduce((most, { area }) => Math.max(most, area), 0);
  const isDropped = new Uint8Array(faces.length);
  for (const { triangles, area, volume } of shells) {
    const isChip = area < MAX_CHIP * largest || (area < largest && Math.abs(volume) < FLUSH * tolerance * area);
    if (isChip && triangles.some((triangle) => cutFaces.has(faces[triangle])))
      for (const triangle of triangles) isDropped[triangle] = 1;
  }
  return withTriangles(skin, isDropped);
}
