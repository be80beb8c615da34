import { lowestBit } from '../../../core/bits.ts';
import { asNumbers, type NumberArray, newNumbers } from '../../../core/scalars.ts';
import { TripleList } from '../../../core/triple-list.ts';
import { type Attribute, COLOR } from '../../../geometry/attribute.ts';
import { AttributeWriter } from '../../../geometry/attribute-writer.ts';
import type { Mesh } from '../../../geometry/mesh.ts';
import { sequence } from '../../../geometry/records.ts';
import type { Vec3 } from '../../../geometry/vector.ts';
import { exposedBits, rowsAround } from '../../../geometry/voxel-exposure.ts';
import { BRICK_SIDE, type BrickLookup, VOXEL_COLOR, type VoxelData } from '../../../geometry/voxel-grid.ts';
import { forEachRow, readSlab, SlabPlaces } from '../../../geometry/voxel-slab.ts';
import { columnsAt, type SurfaceAppearance } from '../../sampling/surface-appearance.ts';
import type { GridContext } from '../grid-space.ts';
import type { Labelling } from './labelling.ts';
import { NearestSpots } from './nearest-spots.ts';

const BATCH_VOXELS = 2 ** 18;

export interface Paint {
  appearance?: SurfaceAppearance;
  labelling?: Labelling;
  /** Whether the labels that a solid's outermost voxels have give way to those of the nearest triangles. */
  relabelsOutside: boolean;
  isSolid: boolean;
}

/**
 * Gives voxels the colour and label of the nearest point of the mesh. A solid's hidden voxels, for which the search
 * would be slow, keep the labels that they have and continue the colour along x.
 */
export async function paintFromMesh(
  context: GridContext,
  grid: VoxelData,
  mesh: Mesh,
  paint: Paint,
): Promise<VoxelData> {
  const { job } = context;
  const { appearance, labelling, isSolid } = paint;
  const nearest = new NearestSpots(context, mesh, grid);
  const labelWriter = labelling && new AttributeWriter(job.store, labelling.format);
  const colorWriter = appearance && new AttributeWriter(job.store, VOXEL_COLOR);

  for (let slab = 0; slab < grid.slabs.length; slab++) {
    const {
      brickAt,
      count,
      columns: [known],
    } = await readSlab(job.store, grid, slab);
    const labels = labelling && (known ? asNumbers(known.type, known.bytes) : newNumbers(labelling.format.type, count));
    const colors = appearance && new Uint8Array(3 * count);
    const rowAt = isSolid ? await rowsAround(job.store, grid, slab) : undefined;
    const { voxels, places } = voxelsToSearch(grid.dims, brickAt, slab, labels, (x, y, z) =>
      rowAt ? exposedBits(rowAt, x, y, z) : -1,
    );
    for (let first = 0; first < places.length; first += BATCH_VOXELS) {
      const spots = await nearest.find(voxels.subarray(3 * first, 3 * (first + BATCH_VOXELS)), () =>
        job.advance('Painting', slab / grid.slabs.length),
      );
      const found =
        appearance && columnsAt(appearance, spots, sequence(spots.triangles.length)).find(({ name }) => name === COLOR);
      for (let spot = 0; spot < spots.triangles.length; spot++) {
        const place = places[first + spot];
        if (labels && (paint.relabelsOutside || labels[place] === 0))
          labels[place] = labelling.ofTriangle(spots.triangles[spot]);
        for (let c = 0; colors && found && c < 3; c++) colors[3 * place + c] = found.bytes[3 * spot + c];
      }
    }
    if (colors && isSolid) continueColors(grid.dims, brickAt, places, colors);
    if (labels) await labelWriter?.append(labels);
    if (colors) await colorWriter?.append(colors);
  }
  nearest.release();
  for (const { values } of grid.attributes ?? []) await job.store.remove(values.blob);
  const attributes: Attribute[] = [colorWriter, labelWriter].flatMap((writer) => writer?.finish(grid.voxelCount) ?? []);
  return { ...grid, attributes };
}

/** Those that show, and those that still lack a label, each with its place in the slab. */
function voxelsToSearch(
  dims: Vec3,
  brickAt: BrickLookup,
  slab: number,
  labels: NumberArray | undefined,
  shownIn: (x: number, y: number, z: number) => number,
): { voxels: Uint32Array; places: number[] } {
  const voxels = new TripleList(Uint32Array);
  const places: number[] = [];
  forEachRow(dims, brickAt, (word, x, y, z, first) => {
    const shown = shownIn(x, y, z);
    for (let bits = word, place = first; bits !== 0; bits &= bits - 1, place++) {
      if ((bits & -bits & shown) === 0 && labels?.[place] !== 0) continue;
      voxels.push(x + lowestBit(bits), y, BRICK_SIDE * slab + z);
      places.push(place);
    }
  });
  return { voxels: voxels.toArray(), places };
}

/** A hidden voxel has a set one before it along x, which comes earlier in the slab too. */
function continueColors(dims: Vec3, brickAt: BrickLookup, painted: number[], colors: Uint8Array): void {
  const places = new SlabPlaces(dims, brickAt);
  let next = 0;
  forEachRow(dims, brickAt, (word, x, y, z, first) => {
    for (let bits = word, place = first; bits !== 0; bits &= bits - 1, place++) {
      if (painted[next] === place) {
        next++;
        continue;
      }
      const from = bits & 1 ? places.of(x - 1, y, z) : place - 1;
      for (let c = 0; c < 3; c++) colors[3 * place + c] = colors[3 * from + c];
    }
  });
}
