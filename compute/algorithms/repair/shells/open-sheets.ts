// Tells a mesh's open surfaces, which hold nothing, from its bodies with holes.
import type { Mesh } from '../../../geometry/mesh.ts';
import { sequence } from '../../../geometry/records.ts';
import type { Connectivity } from '../../../geometry/topology/surface.ts';
import { nextCorner, normalOf } from '../../../geometry/topology/triangles.ts';
import { add, dot, length, normalize, scale, subtract, type Vec3, vectorAt } from '../../../geometry/vector.ts';
import { enclosureOf } from './enclosure.ts';
import { forEachCrossing, probesOn } from './line-crossings.ts';

/** A surface with an opening of more than this fraction of its area, which it faces along its border too, is a sheet. */
const SHEET_OPENING = 0.5;
const SHEET_BORDER_COSINE = 0.7;

/** A sheet that hangs from a body, with less than this fraction of the bodies' area, is a scan's flaw. */
const MAX_FLAP = 1e-3;
/** Caps of more than this fraction of a surface's area may pass through it, and turn more than that of it inside out. */
const LARGE_CAPS = 0.2;
const MAX_INVERTED = 0.05;
const PROBES = 256;

/** Whether a closed shell is flat, or only a surface with a cap that passes through it or folds back along it. */
export function isSheet({ points, nextOnEdge }: Connectivity, closed: Mesh, triangles: Uint32Array): boolean {
  const whole = enclosureOf(closed, triangles);
  if (whole.volume === 0) return true;
  const own = triangles.filter((triangle) => 3 * triangle < points.length);
  if (own.length === triangles.length) return false;
  if (own.length === 0) return true;
  const { area, opening } = enclosureOf(closed, own);
  if (whole.area > (1 + LARGE_CAPS) * area && hasInvertedLobes(closed, triangles, own)) return true;
  if (opening <= SHEET_OPENING) return false;
  let [facing, atBorder, perimeter]: [Vec3, Vec3, number] = [[0, 0, 0], [0, 0, 0], 0];
  for (const triangle of own) {
    const normal = normalOf(closed, triangle);
    facing = add(facing, normal);
    for (let side = 3 * triangle; side < 3 * triangle + 3; side++) {
      if (nextOnEdge[side] !== side || length(normal) === 0) continue;
      const [from, to] = [side, nextCorner(side)].map((corner) => vectorAt(closed.positions, points[corner]));
      atBorder = add(atBorder, scale(normalize(normal), length(subtract(to, from))));
      perimeter += length(subtract(to, from));
    }
  }
  return dot(atBorder, normalize(facing)) > SHEET_BORDER_COSINE * perimeter;
}

/** The sheets less the small ones that hang from a shell. */
export function withoutFlaps(
  { mesh, points }: Connectivity,
  sheets: Uint32Array[],
  shells: Uint32Array[],
): Uint32Array[] {
  if (sheets.length === 0) return sheets;
  const isOnBody = new Uint8Array(mesh.positions.length / 3);
  for (const shell of shells)
    for (let at = 0; at < 3 * shell.length; at++) isOnBody[points[3 * shell[Math.floor(at / 3)] + (at % 3)]] = 1;
  const least = MAX_FLAP * shells.reduce((sum, shell) => sum + enclosureOf(mesh, shell).area, 0);
  const hangs = (triangle: number): boolean => vectorAt(points, triangle).some((point) => isOnBody[point]);
  return sheets.filter((sheet) => !sheet.some(hangs) || enclosureOf(mesh, sheet).area >= least);
}

/** Whether the winding number in front of a shell's `own` triangles is 0 in some places and -1 in others. */
function hasInvertedLobes({ positions, indices }: Mesh, triangles: Uint32Array, own: Uint32Array): boolean {
  const count = Math.min(PROBES, own.length);
  const probed = Array.from({ length: count }, (_, probe) => own[Math.floor((probe * own.length) / count)]);
  const corners = new Float32Array(9 * triangles.length).map(
    (_, at) => positions[3 * indices[3 * triangles[Math.floor(at / 9)] + (Math.floor(at / 3) % 3)] + (at % 3)],
  );
  const shell = { positions: corners, indices: sequence(3 * triangles.length) };
  const fronts = new Int32Array(count);
  const isMet = new Uint8Array(count);
  forEachCrossing(shell, probesOn({ positions, indices }, probed), (probe, at, step, side) => {
    if (triangles[at] === probed[probe]) isMet[probe] = 1;
    fronts[probe] += triangles[at] === probed[probe] ? Math.min(0, step) : side > 0 ? step : 0;
  });
  const [outward, inward] = [0, -1].map(
    (front) => fronts.filter((found, probe) => isMet[probe] && found === front).length,
  );
  return Math.min(outward, inward) > MAX_INVERTED * (outward + inward);
}
