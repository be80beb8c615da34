import type { Job } from '../../../core/job.ts';
import { type Parts, partsOf } from '../../../geometry/topology/parts.ts';
import { type Connectivity, NONE } from '../../../geometry/topology/surface.ts';
import { triangleOf } from '../../../geometry/topology/triangles.ts';
import { Facings } from '../orient/facings.ts';
import { type Enclosure, enclosureOf, MAX_OPENING } from '../shells/enclosure.ts';
import { type FaceCopies, faceCopiesOf, forEachEdge } from './face-copies.ts';
import { outwardSides } from './outward-sides.ts';
import { groupsAround } from './surrounding.ts';

/** A two-sided sheet with more than this fraction of its part's area is no fin. */
const MAX_FIN_FRACTION = 0.5;
/** A sheet whose opening is nearly its own area is a flat wall. */
const WALL_OPENING = 0.97;

/** Faces that are joined through edges of exactly two, and most of which are repeated. */
interface Sheet extends Enclosure {
  faces: number[];
  part: number;
  /** How many copies the sheet's usual face has. */
  copies: number;
  isTwoSided: boolean;
  hasFreeEdge: boolean;
  /** The edges where it meets two or more other faces. */
  junctions: Junction[];
  /** How many copies of each face stay. */
  kept: number;
}

/** The triangles that stay on an edge. Round a solid their number is even. */
type Junction = { kept: number };

/** For each face, how many of its copies face its way, itself among them, and how many face the other. */
type Counts = Record<'fronts' | 'backs', Uint32Array>;

/**
 * 1 for each triangle that repeats another and that the solid does not need; undefined if there is none. One copy of
 * a face stays, and of a two-sided face it is the one that faces out. None stays of a fin or of a wall between bodies,
 * unless the bodies' materials differ. Two stay where bodies that overlap both need the face. Linear in the triangles.
 */
export async function surplusFaces(job: Job, surface: Connectivity): Promise<Uint8Array | undefined> {
  const copies = await faceCopiesOf(job, surface);
  if (!copies) return undefined;
  const { faceOf, isReversed, followers } = copies;
  const counts = { fronts: new Uint32Array(faceOf.length), backs: new Uint32Array(faceOf.length) };
  for (let triangle = 0; triangle < faceOf.length; triangle++)
    (isReversed[triangle] ? counts.backs : counts.fronts)[faceOf[triangle]]++;
  for (const triangle of followers.keys()) (isReversed[triangle] ? counts.backs : counts.fronts)[faceOf[triangle]]--;

  const parts = await partsOf(job, surface);
  const { sheets, leastCopies } = await repeatedSheets(job, surface, faceOf, counts, parts);
  dropWallsAndFins(surface, faceOf, sheets, parts, leastCopies);
  for (const sheet of sheets) for (const junction of sheet.junctions) junction.kept += sheet.kept - 1;
  for (const sheet of sheets.sort((a, b) => b.copies - a.copies)) {
    const mayGain = sheet.isTwoSided ? sheet.kept === 0 : !sheet.hasFreeEdge && sheet.copies > leastCopies[sheet.part];
    if (!mayGain || 2 * sheet.junctions.filter(({ kept }) => kept % 2 === 1).length <= sheet.junctions.length) continue;
    sheet.kept++;
    for (const junction of sheet.junctions) junction.kept++;
  }

  const kept = new Uint8Array(faceOf.length).fill(1);
  for (const sheet of sheets) for (const face of sheet.faces) kept[face] = sheet.kept;
  const hasChoice = new Uint8Array(faceOf.length);
  for (let face = 0; face < faceOf.length; face++) hasChoice[face] = Number(kept[face] > 0 && counts.backs[face] > 0);
  const isDropped = droppedCopies(surface, copies, kept, await outwardSides(job, surface, faceOf, kept, hasChoice));
  return isDropped.includes(1) ? isDropped : undefined;
}

/** The sheets of repeated faces, and the fewest copies that any sheet of each part has. */
async function repeatedSheets(
  job: Job,
  surface: Connectivity,
  faceOf: Uint32Array,
  { fronts, backs }: Counts,
  { partOfTriangle: partOf, areas }: Parts,
): Promise<{ sheets: Sheet[]; leastCopies: Uint32Array }> {
  const facings = new Facings(faceOf.length);
  const ends: number[][] = [];
  await forEachEdge(job, surface, faceOf, (sides, count) => {
    if (count === 2) facings.joinAcross(surface, sides[0], sides[1]);
    else ends.push(sides.slice(0, count).map(triangleOf));
  });
  const sheetOf = faceOf.map((_, face) => facings.sheetOf(face));

  const majorities = new Int32Array(faceOf.length);
  for (let face = 0; face < faceOf.length; face++)
    if (faceOf[face] === face) majorities[sheetOf[face]] += fronts[face] + backs[face] > 1 ? 1 : -1;
  const leastCopies = new Uint32Array(areas.length).fill(2 ** 32 - 1);
  const facesByRoot = new Map<number, number[]>();
  for (let face = 0; face < faceOf.length; face++) {
    if (faceOf[face] !== face) continue;
    if (majorities[sheetOf[face]] <= 0) leastCopies[partOf[face]] = 1;
    else if (sheetOf[face] === face) facesByRoot.set(face, [face]);
    else facesByRoot.get(sheetOf[face])?.push(face);
  }
  const sheets = new Map<number, Sheet>();
  for (const [root, faces] of facesByRoot) {
    const copies = Math.round(faces.reduce((sum, face) => sum + fronts[face] + backs[face], 0) / faces.length);
    const isTwoSided = 2 * faces.filter((face) => backs[face] > 0).length > faces.length;
    const enclosure = enclosureOf(surface.mesh, faces, (face) => facings.isAgainstSheet(face));
    sheets.set(root, {
      ...enclosure,
      faces,
      part: partOf[root],
      copies,
      isTwoSided,
      hasFreeEdge: false,
      junctions: [],
      kept: 1,
    });
    leastCopies[partOf[root]] = Math.min(leastCopies[partOf[root]], copies);
  }
  for (const faces of ends) {
    const junction = { kept: faces.length };
    for (const face of faces) {
      const sheet = sheets.get(sheetOf[face]);
      if (sheet && faces.length === 1) sheet.hasFreeEdge = true;
      else sheet?.junctions.push(junction);
    }
  }
  return { sheets: [...sheets.values()], leastCopies };
}

/** A two-sided sheet stays only if it is a body or the most of its part, and lies in no one-sided solid. */
function dropWallsAndFins(
  { mesh }: Connectivity,
  faceOf: Uint32Array,
  sheets: Sheet[],
  { partOfTriangle: partOf, areas }: Parts,
  leastCopies: Uint32Array,
): void {
  const twoSided = sheets.filter(({ isTwoSided }) => isTwoSided);
  if (twoSided.length === 0) return;
  const outer = twoSided.filter(({ copies, part, hasFreeEdge, area, opening }) => {
    const isBody = opening <= (hasFreeEdge ? MAX_OPENING : WALL_OPENING);
    return copies === leastCopies[part] || isBody || copies * area > MAX_FIN_FRACTION * areas[part];
  });
  const oneSidedPartOf = new Int32Array(faceOf.length);
  for (let face = 0; face < faceOf.length; face++) oneSidedPartOf[face] = faceOf[face] === face ? partOf[face] : NONE;
  for (const sheet of twoSided) {
    sheet.kept = 0;
    for (const face of sheet.faces) oneSidedPartOf[face] = NONE;
  }
  const probed = outer.map(({ faces }) => faces);
  const around = groupsAround(mesh, probed, (face) => oneSidedPartOf[face]);
  const hosts = new Map(around.flat().map((part): [number, number[]] => [part, []]));
  for (let face = 0; hosts.size > 0 && face < faceOf.length; face++) hosts.get(oneSidedPartOf[face])?.push(face);
  const signs = new Map([...hosts].map(([part, faces]) => [part, Math.sign(enclosureOf(mesh, faces).volume)]));
  for (const [at, sheet] of outer.entries())
    sheet.kept = Number(around[at].reduce((winding, part) => winding + (signs.get(part) ?? 0), 0) === 0);
}

function droppedCopies(
  { mesh: { triangleMaterials } }: Connectivity,
  { faceOf, isReversed, followers }: FaceCopies,
  kept: Uint8Array,
  isTurned: Uint8Array,
): Uint8Array {
  const isDropped = new Uint8Array(faceOf.length).fill(1);
  const taken = new Uint8Array(faceOf.length);
  for (let triangle = 0; triangle < faceOf.length; triangle++) {
    const face = faceOf[triangle];
    if (followers.size > 0 && followers.has(triangle)) continue;
    if (taken[face] < kept[face] && isReversed[triangle] === isTurned[face]) isDropped[triangle] = 0;
    else if (kept[face] + taken[face] === 0 && isReversed[triangle])
      if (triangleMaterials?.[triangle] !== triangleMaterials?.[face]) isDropped[triangle] = isDropped[face] = 0;
    if (!isDropped[triangle]) taken[face] = Math.min(2, taken[face] + 1);
  }
  for (const [triangle, leader] of followers) isDropped[triangle] = isDropped[leader];
  return isDropped;
}
