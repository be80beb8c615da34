import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { diagonalOf } from '../../geometry/bounds.ts';
import { extentOfMesh } from '../../geometry/extent.ts';
import { compactMesh, loadMesh, type Mesh, type MeshData, storeMesh } from '../../geometry/mesh.ts';
import { ROUNDING_TOLERANCE } from '../../geometry/near-welder.ts';
import { DEFECTS } from '../../geometry/topology/defects.ts';
import { examine } from '../../geometry/topology/examine.ts';
import { type Connectivity, connectivityOf } from '../../geometry/topology/surface.ts';
import type { ComputeContext, Computed } from '../context.ts';
import type { CleanStep } from './clean-step.ts';
import { fillHoles } from './holes/fill-holes.ts';
import { orientFaces } from './orient/orient.ts';
import { dropDuplicates } from './repeats/duplicates.ts';
import { removeFlatFaces } from './tidy/flat-faces.ts';
import { mergeEqualVertices } from './tidy/merge-vertices.ts';
import { dropSmallParts } from './tidy/small-parts.ts';
import { weldNearPoints } from './tidy/weld-near.ts';

/** Flat faces that touch are taken in turn. The limit keeps the time linear. */
const MAX_FLAT_ROUNDS = 8;

export interface CleanOptions {
  weld: 'borders' | 'all' | 'exact';
  tolerance?: number;
  /** The smallest part that stays, as a percentage of the largest part's area. */
  minPart: number;
  /** The edges round the largest hole that is filled. */
  maxHole: number;
  orient: boolean;
}

/** Welds, drops bad faces and specks, orients and fills small holes, in that order. Each step is linear in the triangles. */
export async function cleanMesh(
  { job, clock }: ComputeContext,
  data: MeshData,
  options: CleanOptions,
): Promise<Computed<MeshData>> {
  const changes = {
    weldedVertices: 0,
    degenerateRemoved: 0,
    duplicatesRemoved: 0,
    partsRemoved: 0,
    facesFlipped: 0,
    holesFilled: 0,
  };

  const connect = async (mesh: Mesh): Promise<Connectivity> => {
    const connected = await clock.time('connect', () => connectivityOf(job, mesh));
    if (connected.points.length === 0) throw new InputError('nothing is left of the mesh: every face is degenerate');
    changes.degenerateRemoved += connected.collapsed.length / 3;
    return { ...connected, collapsed: new Uint32Array(0) };
  };
  // Marks from an earlier health check would be out of date.
  const attributes = data.attributes.filter(({ name }) => name !== DEFECTS);
  let surface = await connect(await loadMesh(job.store, { ...data, attributes }));

  // Measuring costs a tenth of the whole, and most meshes never need it.
  let measured: number | undefined;
  const diagonal = (): number => {
    measured ??= extentOfMesh(surface.mesh).diagonal;
    return measured;
  };
  const weld = async (): Promise<CleanStep> => {
    const within = (tolerance: number): Promise<CleanStep> =>
      weldNearPoints(job, surface, tolerance, options.weld === 'borders');
    if (options.tolerance !== undefined) return within(options.tolerance);
    const widest = await within(ROUNDING_TOLERANCE * diagonalOf(data.bounds));
    return widest.count === 0 ? widest : within(ROUNDING_TOLERANCE * diagonal());
  };

  const apply = async <Result extends CleanStep>(
    change: keyof typeof changes,
    step: (job: Job, surface: Connectivity) => Promise<Result>,
  ): Promise<Result> => {
    const repair = await clock.time('repair', () => step(job, surface));
    changes[change] += repair.count;
    if (repair.count > 0) surface = await connect(repair.mesh);
    return repair;
  };

  if (options.weld !== 'exact') await apply('weldedVertices', weld);
  await apply('duplicatesRemoved', dropDuplicates);
  for (let round = 0; round < MAX_FLAT_ROUNDS; round++)
    if ((await apply('degenerateRemoved', removeFlatFaces)).count === 0) break;
  await apply('partsRemoved', () => dropSmallParts(job, surface, options.minPart / 100));
  const first = options.orient ? await apply('facesFlipped', () => orientFaces(job, surface, diagonal)) : undefined;
  await apply('holesFilled', () => fillHoles(job, surface, options.maxHole, diagonal));
  if (first && changes.holesFilled > 0) {
    // A shell that was too open to have an inside may have one now.
    const { flips } = await apply('facesFlipped', () => orientFaces(job, surface, diagonal));
    changes.facesFlipped = first.flips.reduce((count, flip, triangle) => count + (flip ^ flips[triangle]), 0);
  }

  const { report } = await clock.time('examine', () => examine(job, surface));
  const mesh = await clock.time('merge', async () => compactMesh(await mergeEqualVertices(job, surface)));
  return { data: await storeMesh(job.store, mesh), report: { ...changes, ...report } };
}
