import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { mention } from '../../core/mentions.ts';
import { median } from '../../core/quantile.ts';
import { counted, rounded } from '../../core/wording.ts';
import { buildMesh } from '../../geometry/build-mesh.ts';
import { extentOfMesh } from '../../geometry/extent.ts';
import { grainOf } from '../../geometry/far-pieces.ts';
import { compactMesh, loadMesh, loadMeshShape, type Mesh, type MeshData, storeMesh } from '../../geometry/mesh.ts';
import { ROUNDING_TOLERANCE } from '../../geometry/near-welder.ts';
import { sequence } from '../../geometry/records.ts';
import { gatherWords } from '../../geometry/reorder.ts';
import { DEFECTS } from '../../geometry/topology/defects.ts';
import { DisjointSets, membersOf } from '../../geometry/topology/disjoint-sets.ts';
import { examine } from '../../geometry/topology/examine.ts';
import { type Connectivity, connectivityOf, NONE, twinOf, weldedOf } from '../../geometry/topology/surface.ts';
import { nextCorner, triangleOf } from '../../geometry/topology/triangles.ts';
import { length, subtract, vectorAt } from '../../geometry/vector.ts';
import { faceSourceOf, meshOfSolid } from '../boolean/mesh-of-solid.ts';
import { CAP, type Polyhedron, pieceOf, stitched } from '../boolean/solid.ts';
import type { ComputeContext, Computed } from '../context.ts';
import { findContacts } from './crossings/contacts.loop.ts';
import { resolveCrossings } from './crossings/resolve-crossings.ts';
import { curvedCaps } from './holes/curved-caps.ts';
import { nestTriangleLists } from './orient/nesting.ts';
import { type CappedShells, cappedShells } from './shells/capped-shells.ts';
import { enclosureOf } from './shells/enclosure.ts';
import { thickened } from './shells/thicken.ts';
import { weldNearPoints } from './tidy/weld-near.ts';

/** Binary STL is written where its rounding is under a thousandth of an edge. This leaves a margin. */
const STL_ROUNDING = 0.002;
/** Border vertices are welded up to this fraction of a border edge, and of the diagonal. */
const MAX_WELD = { edge: 0.15, diagonal: 0.002 };
/** The same where nearly every edge is a border, if that closes most of them. */
const MAX_SOUP_WELD = { edge: 0.35, diagonal: 0.03 };
/** A sheet with less than this fraction of the bodies' area is debris: if it is loose, and if it hangs from one. */
const DEBRIS = { loose: 0.01, hanging: 0.2 };
/** As a fraction of the diagonal. */
const USUAL_THICKNESS = 0.01;

/**
 * Makes a mesh one printable solid: closed, manifold, facing outwards and free of self-intersections, in float32 too.
 * Cracks are welded, holes patched, open sheets thickened, and all of it is then cut down to its outer surface.
 * Triangles that none of this reaches keep their vertices, and a sound mesh is returned as it is.
 */
export async function repairMesh(
  { job, clock }: ComputeContext,
  data: MeshData,
  options: { thickness?: number },
): Promise<Computed<MeshData>> {
  // Marks from an earlier health check would be out of date.
  const given = await loadMesh(job.store, {
    ...data,
    attributes: data.attributes.filter(({ name }) => name !== DEFECTS),
  });
  const mesh = asStlHoldsIt(given);
  const { diagonal } = extentOfMesh(mesh);
  const surface = await clock.time('connect', () => connectivityOf(job, mesh));
  if (surface.points.length === 0) throw new InputError('nothing is left of the mesh: every face is degenerate');

  let holesFilled = 0;
  const capped = await clock.time('close', async () =>
    cappedShells(job, await weldCracks(job, surface, diagonal), async (...open) => {
      const caps = await curvedCaps(...open);
      holesFilled = caps.holeCount;
      return caps;
    }),
  );
  const thickness = options.thickness ?? USUAL_THICKNESS * diagonal;
  const { whole, sheetsThickened, sheetsRemoved } = solidOf(capped, thickness);
  if (sheetsThickened > 0 && options.thickness === undefined)
    job.warn(
      `${counted(sheetsThickened, 'open sheet')} held no volume and got a thickness of ${rounded(thickness, 3)}; set another with ${mention('thickness')}`,
    );
  const start = {
    ...whole,
    positions: new Float32Array(whole.points),
    isTouched: new Uint8Array(whole.points.length / 3),
  };
  const { skin, crossingsRemoved } = await clock.time('crossings', () => resolveCrossings(job, start, diagonal));

  const solid = { points: new Float64Array(skin.positions), indices: skin.indices, faces: skin.faces };
  const isSound = isSame(solid, mesh) && (mesh === given || (await isFreeOfContacts(job, given)));
  const result = isSound
    ? data
    : await clock.time('attributes', async () => {
        const raw = await meshOfSolid(
          job,
          pieceOf(solid, sequence(solid.faces.length)),
          faceSourceOf(capped.open.mesh),
          [0, 0, 0],
        );
        if (!mesh.origin.some(Boolean)) return buildMesh(job, raw);
        // Another origin would round the points again.
        const { points, indices, columns = [], materials = [], triangleMaterials } = raw;
        const looks = {
          ...(materials.length > 0 && { materials }),
          ...(materials.length > 1 && { triangleMaterials }),
        };
        return storeMesh(
          job.store,
          compactMesh({ origin: mesh.origin, positions: new Float32Array(points), indices, columns, ...looks }),
        );
      });
  const { report } = await clock.time('examine', async () =>
    examine(job, isSound ? surface : await connectivityOf(job, await loadMeshShape(job.store, result))),
  );
  const changes = {
    changed: !isSound,
    crossingsRemoved,
    holesFilled: Math.max(0, holesFilled - sheetsThickened - sheetsRemoved),
    sheetsThickened,
    sheetsRemoved,
  };
  return { data: result, report: { ...changes, crossings: 0, ...report } };
}

/** The mesh in absolute float32, as binary STL will hold it, unless it lies too far from the origin for that. */
function asStlHoldsIt(mesh: Mesh): Mesh {
  const { positions, indices, origin } = mesh;
  if (!origin.some(Boolean)) return mesh;
  const absolute = positions.map((value, at) => value + origin[at % 3]);
  const loss = absolute.reduce(
    (most, value, at) => Math.max(most, Math.abs(value - origin[at % 3] - positions[at])),
    0,
  );
  const isHeld = loss <= STL_ROUNDING * grainOf({ points: positions, indices }).edge;
  return isHeld ? { ...mesh, origin: [0, 0, 0], positions: absolute } : mesh;
}

/** Welds border vertices from ever further away, so that each joins its nearest first. */
async function weldCracks(job: Job, given: Connectivity, diagonal: number): Promise<Connectivity> {
  const { mesh, points, nextOnEdge } = given;
  const edges: number[] = [];
  for (let side = 0; side < points.length; side++)
    if (nextOnEdge[side] === side)
      edges.push(
        length(subtract(vectorAt(mesh.positions, points[side]), vectorAt(mesh.positions, points[nextCorner(side)]))),
      );
  const weldUpTo = async (limit: typeof MAX_WELD): Promise<Connectivity> => {
    const widest = Math.min(limit.edge * median(edges), limit.diagonal * diagonal);
    let surface = given;
    for (const tolerance of [widest / 256, widest / 16, widest]) {
      if (tolerance <= ROUNDING_TOLERANCE * diagonal) continue;
      const welded = await weldNearPoints(job, surface, tolerance, true);
      if (welded.count > 0) surface = await connectivityOf(job, welded.mesh);
    }
    return surface;
  };
  const bordersOf = (surface: Connectivity): number => surface.nextOnEdge.filter((next, side) => next === side).length;
  const near = await weldUpTo(MAX_WELD);
  if (2 * bordersOf(near) < points.length) return near;
  const far = await weldUpTo(MAX_SOUP_WELD);
  return 2 * bordersOf(far) < bordersOf(near) ? far : near;
}

/** The shells, turned outwards, and the sheets as plates, less those that are debris. */
function solidOf(
  { open, closed, shells, sheets: all }: CappedShells,
  thickness: number,
): { whole: Polyhedron; sheetsThickened: number; sheetsRemoved: number } {
  const surface = { positions: closed.mesh.positions, indices: closed.points };
  const enclosures = shells.map((triangles) => enclosureOf(surface, triangles));
  const { isInsideOut } = nestTriangleLists(
    surface,
    shells,
    enclosures.map(({ volume }) => volume),
  );
  const isOnBody = new Uint8Array(surface.positions.length / 3);
  const facings = new Int8Array(surface.indices.length / 3);
  for (const [shell, triangles] of shells.entries()) {
    for (let at = 0; at < triangles.length; at++) {
      facings[triangles[at]] = isInsideOut[shell] ? -1 : 1;
      for (let k = 0; k < 3; k++) isOnBody[surface.indices[3 * triangles[at] + k]] = 1;
    }
  }
  const bodyArea = enclosures.reduce((sum, { area }) => sum + area, 0);
  const sheets = wholeSheets(open, all);
  const kept = sheets.filter((triangles) => {
    const hangs = triangles.some((triangle) => vectorAt(surface.indices, triangle).some((point) => isOnBody[point]));
    return enclosureOf(surface, triangles).area > (hangs ? DEBRIS.hanging : DEBRIS.loose) * bodyArea;
  });
  const faces = sequence(facings.length).fill(CAP, open.points.length / 3);
  const signed = Int32Array.from(facings, (facing, triangle) => (facing < 0 ? ~triangle : triangle));
  const bodies = pieceOf(
    { points: new Float64Array(surface.positions), indices: surface.indices, faces },
    signed.filter((_, triangle) => facings[triangle] !== 0),
  );
  const plates = kept.map((triangles) => thickened(surface, triangles, thickness));
  for (const plate of plates) plate.points.set(new Float32Array(plate.points));
  const whole = plates.length > 0 ? stitched([bodies, ...plates]) : bodies;
  return { whole, sheetsThickened: kept.length, sheetsRemoved: sheets.length - kept.length };
}

/** A flat sheet's cap shares edges with it, which cuts it into pieces. These are put together again. */
function wholeSheets(open: Connectivity, pieces: Uint32Array[]): Uint32Array[] {
  const triangles = Uint32Array.from(pieces.flatMap((piece) => [...piece]));
  const places = new Map(Array.from(triangles, (triangle, place) => [triangle, place]));
  const sets = new DisjointSets(triangles.length);
  for (const [triangle, place] of places)
    for (let side = 3 * triangle; side < 3 * triangle + 3; side++)
      if (twinOf(open, side) !== NONE) sets.join(place, places.get(triangleOf(twinOf(open, side))) ?? place);
  return membersOf(sets.roots()).map((members) => gatherWords(triangles, members));
}

function isSame({ points, indices, faces }: Polyhedron, mesh: Mesh): boolean {
  if (indices.length !== mesh.indices.length) return false;
  for (let corner = 0; corner < indices.length; corner++) {
    if (faces[(corner / 3) | 0] !== ((corner / 3) | 0)) return false;
    for (let axis = 0; axis < 3; axis++)
      if (points[3 * indices[corner] + axis] !== mesh.positions[3 * mesh.indices[corner] + axis]) return false;
  }
  return true;
}

async function isFreeOfContacts(job: Job, mesh: Mesh): Promise<boolean> {
  const { points } = await weldedOf(job, mesh);
  return (await findContacts(job, { positions: mesh.positions, indices: points })).count === 0;
}
