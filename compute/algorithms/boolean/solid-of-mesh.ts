import type { Job } from '../../core/job.ts';
import { emptyBounds } from '../../geometry/bounds.ts';
import { extentOfMesh } from '../../geometry/extent.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { ROUNDING_TOLERANCE } from '../../geometry/near-welder.ts';
import { sequence } from '../../geometry/records.ts';
import { facesToTurn } from '../../geometry/topology/agree-faces.ts';
import { type Surface, surfaceOf } from '../../geometry/topology/surface.ts';
import { withoutTriangles } from '../../geometry/topology/triangles.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { turnedPoints } from '../repair/agreed-surface.ts';
import { borderOf } from '../repair/border.ts';
import { withCaps } from '../repair/close-mesh.ts';
import { nestShells } from '../repair/hosts.ts';
import { surplusFaces } from '../repair/repeated-faces.ts';
import { joinedSheets, sheetsOf } from '../repair/sheets.ts';
import { shellsOf } from '../repair/shells.ts';
import { spanBorder } from '../repair/span-border.ts';
import { tidyCaps } from '../repair/tidy-caps.ts';
import { weldNearPoints } from '../repair/weld-near.ts';
import { isSheet, withoutFlaps } from './open-sheets.ts';
import { CAP, pieceOf, type Solid } from './solid.ts';
import { layersOf, uniteAll } from './unite-bodies.ts';

export interface MeshSolid {
  /** The input without the faces that repeat others, and with the cracks of rounding welded. */
  mesh: Mesh;
  /** The union of its parts, with their holes capped. */
  bodies: Solid;
  /** Its open surfaces that hold nothing, such as a terrain or a stray triangle. */
  sheets: Solid;
}

/**
 * A mesh as exact operations need it, read as Voxelize reads it: with seams welded, faces and parts turned outwards,
 * holes capped and overlapping parts united. Its points move by `shift`, and its faces are numbered from `firstFace`.
 */
export async function solidOfMesh(job: Job, given: Mesh, shift: Vec3 = [0, 0, 0], firstFace = 0): Promise<MeshSolid> {
  const { open, diagonal } = await tidySurface(job, given);
  const ownCount = open.points.length / 3;
  const closed = await closedSurface(job, open, diagonal);
  const whole: Solid = {
    points: new Float64Array(closed.mesh.positions),
    indices: closed.points,
    faces: sequence(closed.points.length / 3, firstFace).fill(CAP, ownCount),
  };
  if (shift.some(Boolean)) for (let at = 0; at < whole.points.length; at++) whole.points[at] += shift[at % 3];

  const shells: Uint32Array[] = [];
  const loose: Uint32Array[] = [];
  for (const triangles of joinedSheets(closed, await sheetsOf(job, closed))) {
    if (isSheet(open, closed.mesh, triangles)) loose.push(triangles.filter((triangle) => triangle < ownCount));
    else shells.push(triangles);
  }
  const sheets = withoutFlaps(closed, loose, shells).flatMap((triangles) => [...triangles]);
  await job.advance('Finding parts', 0);
  const layers = layersOfShells(closed, shells).map((triangles) => pieceOf(whole, triangles));
  return { mesh: open.mesh, bodies: await uniteAll(job, layers), sheets: pieceOf(whole, sheets) };
}

async function tidySurface(job: Job, mesh: Mesh): Promise<{ open: Surface; diagonal: number }> {
  let open = await surfaceOf(job, mesh);
  const measure = (): number => extentOfMesh(mesh).diagonal;
  const diagonal = open.nextOnEdge.some((next, side) => next === side) ? measure() : 0;
  const welded = diagonal > 0 && (await weldNearPoints(job, open, ROUNDING_TOLERANCE * diagonal, true));
  if (welded && welded.count > 0) open = await surfaceOf(job, welded.mesh);
  // Bodies of different materials are united too, so the walls between them go.
  const isDropped = await surplusFaces(job, { ...open, mesh: { ...open.mesh, triangleMaterials: undefined } });
  if (isDropped) open = await surfaceOf(job, withoutTriangles(open.mesh, isDropped));
  return { open, diagonal };
}

/** The same triangles, turned to agree, and then the caps. */
async function closedSurface(job: Job, open: Surface, diagonal: number): Promise<Surface> {
  const turns = await facesToTurn(job, open);
  const border = borderOf(open, turns);
  if (border.count === 0 && !turns.includes(1)) return open;
  const { mesh } = open;
  const points = turnedPoints(open.points, turns);
  const size = diagonal || extentOfMesh(mesh).diagonal;
  const turned = { positions: mesh.positions, indices: points };
  const caps = await spanBorder(job, turned, border, size);
  const { positions, indices } = withCaps({ ...open, points }, tidyCaps(caps, border, turned));
  return surfaceOf(job, { origin: mesh.origin, bounds: mesh.bounds, positions, indices, columns: [] });
}

/** The shells' triangles, as `~t` where one must turn, in sets of whole parts that do not overlap. */
function layersOfShells({ mesh, points }: Surface, shells: Uint32Array[]): number[][] {
  // Shells that touch get points of their own, so that each is nested and turned by itself.
  const triangles = new Uint32Array(shells.reduce((sum, { length }) => sum + length, 0));
  const indices = new Uint32Array(3 * triangles.length);
  const copies = new Int32Array(mesh.positions.length / 3).fill(-1);
  const sources: number[] = [];
  let end = 0;
  for (const shell of shells) {
    const first = sources.length;
    triangles.set(shell, end / 3);
    for (let at = 0; at < 3 * shell.length; at++) {
      const point = points[3 * shell[Math.floor(at / 3)] + (at % 3)];
      if (copies[point] < first) copies[point] = sources.push(point) - 1;
      indices[end++] = copies[point];
    }
  }
  const positions = new Float32Array(3 * sources.length);
  for (let at = 0; at < positions.length; at++)
    positions[at] = mesh.positions[3 * sources[Math.floor(at / 3)] + (at % 3)];
  const apart = shellsOf({ positions, indices }, sequence(sources.length));
  const { isInsideOut, partOfShell, partCount } = nestShells({ positions, indices }, apart);

  const bounds = Array.from({ length: partCount }, emptyBounds);
  for (let at = 0; at < positions.length; at++) {
    const { min, max } = bounds[partOfShell[apart.shellOfVertex[Math.floor(at / 3)]]];
    min[at % 3] = Math.min(min[at % 3], positions[at]);
    max[at % 3] = Math.max(max[at % 3], positions[at]);
  }
  const layerOfPart: number[][] = [];
  const layers = layersOf(bounds).map((parts) => {
    const layer: number[] = [];
    for (const part of parts) layerOfPart[part] = layer;
    return layer;
  });
  for (let at = 0; at < triangles.length; at++) {
    const shell = apart.shellOfVertex[indices[3 * at]];
    layerOfPart[partOfShell[shell]].push(isInsideOut[shell] ? ~triangles[at] : triangles[at]);
  }
  return layers;
}
