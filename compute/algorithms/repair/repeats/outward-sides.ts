import type { Job } from '../../../core/job.ts';
import { type Connectivity, NONE } from '../../../geometry/topology/surface.ts';
import { triangleOf } from '../../../geometry/topology/triangles.ts';
import { Facings } from '../orient/facings.ts';
import { enclosureOf, MAX_OPENING } from '../shells/enclosure.ts';
import { forEachEdge } from './face-copies.ts';
import { groupsAround } from './surrounding.ts';

/**
 * 1 for each two-sided face whose reversed copy is the one that faces out. Such faces agree with the one-sided faces
 * that they meet. A shell with none faces outwards, unless it lies in another such shell, whose cavity it then is.
 */
export async function outwardSides(
  job: Job,
  surface: Connectivity,
  faceOf: Uint32Array,
  isKept: Uint8Array,
  isTwoSided: Uint8Array,
): Promise<Uint8Array> {
  const { mesh, points } = surface;
  const isTurned = new Uint8Array(faceOf.length);
  if (!isTwoSided.includes(1)) return isTurned;
  const facings = new Facings(faceOf.length);
  const vouchers: { face: number; isClash: boolean }[] = [];
  await forEachEdge(job, surface, faceOf, (sides, count) => {
    if (count === 2 && !isTwoSided[triangleOf(sides[0])] && !isTwoSided[triangleOf(sides[1])]) return;
    const pair = count === 2 ? sides : sides.filter((side, at) => at < count && isKept[triangleOf(side)]);
    if (count !== 2 && pair.length !== 2) return;
    const [one, other] = [triangleOf(pair[0]), triangleOf(pair[1])];
    if (isTwoSided[one] && isTwoSided[other]) facings.joinAcross(surface, pair[0], pair[1]);
    else if (isTwoSided[one] || isTwoSided[other])
      vouchers.push({ face: isTwoSided[one] ? one : other, isClash: points[pair[0]] === points[pair[1]] });
  });
  const votes = new Int32Array(faceOf.length);
  for (const { face, isClash } of vouchers)
    votes[facings.sheetOf(face)] += facings.isAgainstSheet(face) === isClash ? 1 : -1;
  const sheets = new Map<number, number[]>();
  for (let face = isTwoSided.indexOf(1); face >= 0; face = isTwoSided.indexOf(1, face + 1)) {
    const sheet = facings.sheetOf(face);
    isTurned[face] = Number(facings.isAgainstSheet(face) !== votes[sheet] < 0);
    if (votes[sheet] !== 0) continue;
    if (!sheets.has(sheet)) sheets.set(sheet, []);
    sheets.get(sheet)?.push(face);
  }

  const shells = [...sheets.values()]
    .map((faces) => ({ faces, ...enclosureOf(mesh, faces, (face) => isTurned[face]) }))
    .filter(({ opening, volume }) => opening <= MAX_OPENING && volume !== 0);
  const shellOf = new Int32Array(faceOf.length).fill(NONE);
  for (const [shell, { faces }] of shells.entries()) for (const face of faces) shellOf[face] = shell;
  const around = groupsAround(mesh, shells.length > 1 ? shells.map(({ faces }) => faces) : [], (face) => shellOf[face]);
  for (const [shell, { faces, volume }] of shells.entries()) {
    const isCavity = (around[shell] ?? []).filter((host) => host !== shell).length % 2 === 1;
    if (volume < 0 !== isCavity) for (const face of faces) isTurned[face] ^= 1;
  }
  return isTurned;
}
