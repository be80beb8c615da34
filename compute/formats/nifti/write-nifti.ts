import type { Job } from '../../core/job.ts';
import { dataViewOf, SCALAR_BYTES } from '../../core/scalars.ts';
import { quaternionOfRotation } from '../../geometry/camera.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import { MATERIAL, type VoxelData } from '../../geometry/voxel-grid.ts';
import type { Destination } from '../format.ts';
import { extensionOf } from '../io/paths.ts';
import { appendGzipped, appendRaw, denseLayers, samplesOf } from '../volume/export-volume.ts';
import { placementOf, RAS_TO_LPS, rescaled } from '../volume/placement.ts';
import { LABEL_INTENT, NIFTI_1, NIFTI_2, NiftiHeader, TYPE_CODES, UNIT_CODES } from './layout.ts';

/** Where float32 would move the grid by more than this share of a voxel, NIfTI-2 is written. */
const MAX_SHIFT = 0.001;
const SCANNER_SPACE = 1;

export async function writeNifti(
  job: Job,
  grid: VoxelData,
  { sink, path, units = 'unknown' }: Destination,
): Promise<void> {
  const { attribute, type } = samplesOf(job, grid, 'NIfTI');
  if (attribute?.name === MATERIAL && grid.materials?.some(({ label, name }) => name !== `Label ${label}`))
    job.warn("NIfTI keeps the labels' numbers but not their names or colours; NRRD keeps those too");
  if (!['unknown', 'mm', 'm'].includes(units))
    job.warn(`NIfTI cannot say that the units are ${units}, and most programs will take them as mm`);
  const { sizes, steps, firstCentre } = rescaled(placementOf(grid), RAS_TO_LPS);
  const fitsFloat32 = firstCentre.every(
    (value) => Math.abs(Math.fround(value) - value) < MAX_SHIFT * Math.min(...grid.voxelSize),
  );
  const layout = fitsFloat32 ? NIFTI_1 : NIFTI_2;

  const header = new NiftiHeader(layout, new Uint8Array(layout.bytes + 4));
  dataViewOf(header.bytes).setInt32(0, layout.bytes, true);
  header.bytes.set(new TextEncoder().encode(layout.magic), layout.magicAt);
  header.set('dim', 3, ...sizes, 1, 1, 1, 1);
  header.set('intent', attribute?.name === MATERIAL ? LABEL_INTENT : 0);
  header.set('dataType', TYPE_CODES[type]);
  header.set('bits', 8 * SCALAR_BYTES[type]);
  header.set('spacing', 1, ...grid.voxelSize, 1, 1, 1, 1);
  header.set('dataOffset', header.bytes.length);
  header.set('scaling', attribute?.scaling?.scale[0] ?? 1, attribute?.scaling?.offset[0] ?? 0);
  header.set('units', units === 'mm' || units === 'm' ? UNIT_CODES[units] : 0);
  header.set('qformCode', SCANNER_SPACE);
  header.set('sformCode', SCANNER_SPACE);
  const row = (index: number): Vec3 => vec3((axis) => steps[axis][index] / grid.voxelSize[axis]);
  const [first, ...rest] = quaternionOfRotation([row(0), row(1), row(2)]);
  header.set('quaternion', ...rest.map((value) => (first < 0 ? -value : value)));
  header.set('qformOrigin', ...firstCentre);
  header.set('sform', ...[0, 1, 2].flatMap((index) => [...steps.map((step) => step[index]), firstCentre[index]]));

  async function* pieces(): AsyncGenerator<ArrayBufferView> {
    yield header.bytes;
    yield* denseLayers(job, grid, attribute);
  }
  await (extensionOf(path) === 'gz' ? appendGzipped : appendRaw)(sink, pieces());
}
