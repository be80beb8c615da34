import type { Job } from '../../../core/job.ts';
import { extentOfMesh } from '../../../geometry/extent.ts';
import type { Mesh } from '../../../geometry/mesh.ts';
import { ROUNDING_TOLERANCE } from '../../../geometry/near-welder.ts';
import { type Connectivity, connectivityOf } from '../../../geometry/topology/surface.ts';
import { withoutTriangles } from '../../../geometry/topology/triangles.ts';
import { withCaps } from '../close-mesh.ts';
import { type Border, borderOf } from '../holes/border.ts';
import type { Caps } from '../holes/span-border.ts';
import { facesToTurn, turnedPoints } from '../orient/agree-faces.ts';
import { surplusFaces } from '../repeats/repeated-faces.ts';
import { weldNearPoints } from '../tidy/weld-near.ts';
import { isSheet } from './open-sheets.ts';
import { joinedSheets, sheetsOf } from './shell-triangles.ts';

/** Makes the triangles that close a border. The surface's faces agree, and `diagonal` is its size. */
export type Capper = (
  job: Job,
  surface: Pick<Mesh, 'positions' | 'indices'>,
  border: Border,
  diagonal: number,
) => Promise<Caps>;

export interface CappedShells {
  /** The input without the faces that repeat others, and with the cracks of rounding welded. */
  open: Connectivity;
  /** The triangles of `open`, turned to agree, and then the caps. */
  closed: Connectivity;
  /** The triangles of each closed shell that holds a volume. It may be inside out. */
  shells: Uint32Array[];
  /** The triangles of each open surface that holds nothing, such as a terrain or a stray triangle. */
  sheets: Uint32Array[];
}

/** Sorts a mesh into closed shells and open sheets, for exact work on its own triangles. Linear in the triangles. */
export async function cappedShells(job: Job, given: Connectivity, cap: Capper): Promise<CappedShells> {
  let open = given;
  const measure = (): number => extentOfMesh(given.mesh).diagonal;
  const diagonal = open.nextOnEdge.some((next, side) => next === side) ? measure() : 0;
  const welded = diagonal > 0 && (await weldNearPoints(job, open, ROUNDING_TOLERANCE * diagonal, true));
  if (welded && welded.count > 0) open = await connectivityOf(job, welded.mesh);
  // Bodies of different materials are united too, so the walls between them go.
  const isDropped = await surplusFaces(job, { ...open, mesh: { ...open.mesh, triangleMaterials: undefined } });
  if (isDropped) open = await connectivityOf(job, withoutTriangles(open.mesh, isDropped));

  const turns = await facesToTurn(job, open);
  const border = borderOf(open, turns);
  let closed = open;
  if (border.count > 0 || turns.includes(1)) {
    const { origin, bounds } = open.mesh;
    const points = turnedPoints(open.points, turns);
    const caps = await cap(job, { positions: open.mesh.positions, indices: points }, border, diagonal || measure());
    const { positions, indices } = withCaps({ ...open, points }, caps);
    closed = await connectivityOf(job, { origin, bounds, positions, indices, columns: [] });
  }

  const [shells, sheets]: Uint32Array[][] = [[], []];
  for (const triangles of joinedSheets(closed, await sheetsOf(job, closed))) {
    if (isSheet(open, closed.mesh, triangles)) sheets.push(triangles.filter((at) => 3 * at < open.points.length));
    else shells.push(triangles);
  }
  return { open, closed, shells, sheets };
}
