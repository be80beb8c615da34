import { UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { mention } from '../../core/mentions.ts';
import { counted, grouped, rounded } from '../../core/wording.ts';
import { buildMesh, type RawMesh } from '../../geometry/build-mesh.ts';
import { creaseNormals } from '../../geometry/crease-normals.ts';
import { loadMesh, type Mesh, type MeshData } from '../../geometry/mesh.ts';
import { sequence } from '../../geometry/records.ts';
import { gatherWords } from '../../geometry/reorder.ts';
import { splitSeams } from '../../geometry/split-seams.ts';
import { inBatches } from '../../geometry/topology/batches.ts';
import { connectivityOf, NONE } from '../../geometry/topology/surface.ts';
import { nextCorner, triangleOf } from '../../geometry/topology/triangles.ts';
import { add, scale, vectorAt } from '../../geometry/vector.ts';
import { firstAtSamePosition } from '../../geometry/weld.ts';
import { isNormals, SourceVertices } from '../boolean/source-vertices.ts';
import type { ComputeContext, Computed } from '../context.ts';
import { cleanMesh } from '../repair/clean.ts';
import { findContacts } from '../repair/crossings/contacts.loop.ts';
import { repairMesh } from '../repair/repair-mesh.ts';
import { outlined } from './features.ts';
import { Remesher } from './remesher.ts';
import { SurfaceFollower } from './surface-follower.ts';

const ROUNDS = 5;
const LEAST_USUAL_TRIANGLES = 5000;
/** However long the edges, the shape stays about as true as with so many triangles. */
const LEAST_SHAPELY_TRIANGLES = 2000;
/** Of an equilateral triangle with sides of one. */
const UNIT_AREA = Math.sqrt(3) / 4;
/** The measured peak for each new triangle. */
const BYTES_PER_TRIANGLE = 600;
/** Where new triangles cross, their size is halved, up to so many times. */
const MAX_HALVINGS = 5;
/** Crossing pairs for each triangle. */
const FEW = 0.002;

/**
 * Even triangles on a mesh's surface, by isotropic remeshing. They are smaller where a wall is too thin for them to stay
 * apart. Attributes are blended from the given triangles. The cost is linear in the old and the new triangles.
 */
export async function remeshMesh(
  context: ComputeContext,
  data: MeshData,
  options: { edge?: number; crease: number },
): Promise<Computed<MeshData>> {
  const { job, clock } = context;
  const cleaned = await cleanMesh(context, data, { weld: 'borders', minPart: 0, maxHole: 0, orient: true });
  const area = Number(cleaned.report.area);
  const edge =
    options.edge ?? Math.sqrt(area / UNIT_AREA / Math.max(LEAST_USUAL_TRIANGLES, cleaned.data.triangleCount));
  const surface = await clock.time('connect', async () => connectivityOf(job, await loadMesh(job.store, cleaned.data)));
  const { mesh: given } = surface;
  checkEdge(job, edge, area);

  const outline = outlined(surface, Math.cos((options.crease * Math.PI) / 180), edge);
  const follower = new SurfaceFollower(surface, outline.mesh, outline.patchOf);
  const remesher = new Remesher(
    outline,
    given.positions,
    follower,
    edge,
    Math.sqrt(area / UNIT_AREA / LEAST_SHAPELY_TRIANGLES),
  );
  await clock.time('remesh', () => improve(job, remesher, ROUNDS));
  const crossings = await clock.time('crossings', () =>
    holdApart(job, remesher, { ...given, indices: surface.points }),
  );

  const { indices, triangles } = shapeOf(remesher);
  let edges = 0;
  for (let corner = 0; corner < indices.length; corner++)
    edges += remesher.distance(indices[corner], indices[nextCorner(corner)]);
  const raw = await clock.time('attributes', () =>
    withLooks(job, given, { remesher, follower, patchOf: outline.patchOf }, indices, triangles),
  );
  const shaded = given.columns.some(isNormals) ? await withNormals(job, raw, given, options.crease) : raw;
  for (let at = 0; at < shaded.points.length; at++) shaded.points[at] += given.origin[at % 3];
  let result = await buildMesh(job, shaded);
  if (crossings > 0 && cleaned.report.closed) result = (await repairMesh(context, result, {})).data;
  else if (crossings > 0)
    job.warn(`${counted(crossings, 'pair')} of the new triangles cross, where walls are very thin`);
  return { data: result, report: { edge, meanEdge: edges / indices.length } };
}

function checkEdge(job: Job, edge: number, area: number): void {
  if (!(area > 0)) throw new UsageError('the mesh has no area');
  const [wanted, most] = [area / UNIT_AREA / edge ** 2, job.memoryBudget / BYTES_PER_TRIANGLE];
  if (wanted > most)
    throw new UsageError(
      `that would make about ${grouped(Math.round(wanted))} triangles, more than the memory budget has room for; ${mention('edge')} must be at least ${rounded(1.01 * edge * Math.sqrt(wanted / most), 3)}`,
    );
}

async function improve(job: Job, remesher: Remesher, rounds: number): Promise<void> {
  const { corners } = remesher.mesh;
  for (let round = 1; round <= rounds; round++) {
    const forEach = (count: number, step: (item: number) => void): Promise<void> =>
      inBatches(job, `Remeshing, round ${round} of ${rounds}`, count, (first, end) => {
        for (let item = first; item < end; item++) step(item);
      });
    for (let side = 0; side < corners.length; side++) {
      if (side % 16_384 === 0) await job.advance('Splitting edges', side / corners.length);
      remesher.split(side);
    }
    await forEach(corners.length, (side) => remesher.collapse(side));
    const excess = remesher.excesses();
    await forEach(corners.length, (side) => remesher.flip(side, excess));
    await forEach(remesher.sizes.length, (vertex) => remesher.relax(vertex));
  }
}

/** Refines round the new triangles that cross, if none of the given ones do. Returns the pairs that are left. */
async function holdApart(job: Job, remesher: Remesher, given: Mesh): Promise<number> {
  for (let halvings = 0, before = Infinity; ; halvings++) {
    const { indices } = shapeOf(remesher);
    const positions = Float32Array.from(remesher.points);
    const same = firstAtSamePosition(positions);
    const { count, isMet } = await findContacts(job, { positions, indices: gatherWords(same, indices) });
    if (count === 0 || (halvings === 0 && (await findContacts(job, given)).count > 0)) return 0;
    // What halving does not lessen is where two surfaces all but touch.
    if (halvings === MAX_HALVINGS || (halvings > 1 && count > before / 2 && count < (FEW * indices.length) / 3))
      return count;
    before = count;
    const { sizes } = remesher;
    const wanted = new Map<number, number>();
    for (let corner = 0; corner < indices.length; corner++) {
      if (!isMet[triangleOf(corner)]) continue;
      const vertex = indices[corner];
      const length = Math.min(sizes[vertex], remesher.distance(vertex, indices[nextCorner(corner)]));
      wanted.set(vertex, Math.max(wanted.get(vertex) ?? sizes[vertex] / 8, length / 2));
    }
    for (const [vertex, size] of wanted) sizes[vertex] = size;
    await improve(job, remesher, 2);
  }
}

/** The triangles that are left, and their places in the remesher. */
function shapeOf({ mesh: { corners } }: Remesher): { indices: Uint32Array; triangles: Uint32Array } {
  const triangles = sequence(corners.length / 3).filter((triangle) => corners[3 * triangle] !== NONE);
  const indices = new Uint32Array(3 * triangles.length);
  for (let at = 0; at < indices.length; at++) indices[at] = corners[3 * triangles[triangleOf(at)] + (at % 3)];
  return { indices, triangles };
}

/** A point gets a vertex for each patch that it is on, with the attributes of the nearest place there. */
async function withLooks(
  job: Job,
  given: Mesh,
  { remesher, follower, patchOf }: { remesher: Remesher; follower: SurfaceFollower; patchOf: Uint32Array },
  corners: Uint32Array,
  triangles: Uint32Array,
): Promise<RawMesh> {
  const { points, mesh } = remesher;
  const columns = given.columns.filter((column) => !isNormals(column));
  const vertices = new SourceVertices(0);
  const used: number[] = columns.length > 0 ? vertices.points : [];
  const [lastPatch, lastVertex] = [0, 1].map(() => new Int32Array(points.length / 3).fill(NONE));
  const indices = new Uint32Array(corners.length);
  await inBatches(job, 'Restoring attributes', corners.length, (first, end) => {
    for (let corner = first; corner < end; corner++) {
      const [point, source] = [corners[corner], mesh.sources[triangles[triangleOf(corner)]]];
      if (columns.length === 0) {
        if (lastVertex[point] === NONE) lastVertex[point] = used.push(point) - 1;
      } else if (lastPatch[point] !== patchOf[source] || remesher.isOnLine(point)) {
        const [a, b, c] = vectorAt(corners, triangleOf(corner)).map((at) => vectorAt(points, at));
        // A walk from within the triangle comes to a seam on the right side of it.
        const start = remesher.isOnLine(point) ? follower.find(...scale(add(add(a, b), c), 1 / 3), source) : source;
        const home = follower.follow(...vectorAt(points, point), start);
        lastPatch[point] = patchOf[source];
        lastVertex[point] = vertices.blend(point, vectorAt(given.indices, home), vectorAt(follower.weights, 0));
      }
      indices[corner] = lastVertex[point];
    }
  });
  const { materials, triangleMaterials } = given;
  return {
    points: new Float64Array(3 * used.length).map((_, at) => points[3 * used[triangleOf(at)] + (at % 3)]),
    indices,
    columns: columns.map((column) => vertices.columnOf(column)),
    materials,
    triangleMaterials: triangleMaterials && Uint16Array.from(triangles, (at) => triangleMaterials[mesh.sources[at]]),
  };
}

async function withNormals(job: Job, raw: RawMesh, given: Mesh, degrees: number): Promise<RawMesh> {
  const { origin, bounds } = given;
  const surface = await connectivityOf(job, {
    ...raw,
    origin,
    bounds,
    positions: new Float32Array(raw.points),
    columns: [],
  });
  const { indices, triangleMaterials } = surface.mesh;
  return splitSeams({ ...raw, indices, triangleMaterials }, [creaseNormals(surface, degrees)]);
}
