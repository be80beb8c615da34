import type { Job } from '../../core/job.ts';
import { dataViewOf, SCALAR_BYTES } from '../../core/scalars.ts';
import { quaternionOfRotation } from '../../geometry/camera.ts';
import type { Units } from '../../geometry/frame.ts';
import { type FileLayout, isSheared } from '../../geometry/grid-frame.ts';
import { motionBetween } from '../../geometry/motion/conventions.ts';
import { cross, dot, length, normalize, scale, type Vec3, vec3 } from '../../geometry/vector.ts';
import { MATERIAL, type VoxelData } from '../../geometry/voxel-grid.ts';
import type { Destination } from '../format.ts';
import { extensionOf } from '../io/paths.ts';
import { upNoteOf } from '../io/up-note.ts';
import { densePlanes } from '../volume/dense-planes.ts';
import { appendGzipped, appendRaw, measureOf, volumesOf } from '../volume/export-volume.ts';
import { MICRONS_PER_MM, PLAIN_LAYOUT, placementOf, RAS_TO_LPS, rescaled } from '../volume/placement.ts';
import type { PatientPlacement } from '../volume/volume.ts';
import { labelExtension } from './label-extension.ts';
import { LABEL_INTENT, NIFTI_1, NIFTI_2, NiftiHeader, TYPE_CODES, UNIT_CODES, UP_WORDS } from './layout.ts';

/** Where float32 would move the grid by more than this fraction of a voxel, NIfTI-2 is written. */
const MAX_SHIFT = 0.001;
const SCANNER_SPACE = 1;

export async function writeNifti(
  job: Job,
  grid: VoxelData,
  { sink, path, units = 'unknown', ...frame }: Destination,
): Promise<void> {
  const { layout: fileLayout = PLAIN_LAYOUT } = grid;
  const volumes = volumesOf(job, grid, 'NIfTI');
  const [{ attribute, type }] = volumes;
  const materials = (attribute?.name === MATERIAL && grid.materials) || [];
  if (materials.some(({ overlapOf }) => overlapOf))
    job.warn('NIfTI has one label for each voxel, so other programs see each overlap as a label; .seg.nrrd has layers');
  else if (materials.some(({ label, name }) => name !== `Label ${label}`))
    job.warn("NIfTI keeps the labels' numbers but not their names or colours; NRRD keeps those too");
  const { unitCode, factor } = lengthUnitFor(units, fileLayout);
  const placement = rescaled(placementOf(grid), scale(RAS_TO_LPS, factor));
  const fitsFloat32 = placement.firstCentre.every(
    (value) => Math.abs(Math.fround(value) - value) < MAX_SHIFT * Math.min(...placement.steps.map(length)),
  );
  const layout = fitsFloat32 ? NIFTI_1 : NIFTI_2;

  const header = new NiftiHeader(layout, new Uint8Array(layout.bytes));
  const extension = labelExtension(materials);
  const timeStep = volumes.length > 1 ? fileLayout.timeStep : undefined;
  dataViewOf(header.bytes).setInt32(0, layout.bytes, true);
  header.bytes.set(new TextEncoder().encode(layout.magic), layout.magicAt);
  header.bytes.set(new TextEncoder().encode(measureOf(grid, volumes[0]) ?? ''), layout.intentNameAt);
  const up = upNoteOf(frame);
  if (up) header.bytes.set(new TextEncoder().encode(UP_WORDS + up), layout.descriptionAt);
  header.set('dim', volumes.length > 1 ? 4 : 3, ...placement.sizes, volumes.length, 1, 1, 1);
  header.set('intent', attribute?.name === MATERIAL ? LABEL_INTENT : 0);
  header.set('dataType', TYPE_CODES[type]);
  header.set('bits', 8 * SCALAR_BYTES[type]);
  header.set('dataOffset', layout.bytes + extension.length);
  header.set('scaling', attribute?.scaling?.scale[0] ?? 1, attribute?.scaling?.offset[0] ?? 0);
  header.set('units', unitCode | (timeStep?.unitCode ?? 0));
  setPlacement(header, placement, timeStep?.size ?? 1);
  const space = spaceCodeOf(placement, fileLayout);
  header.set('sformCode', space);
  // A quaternion cannot say that axes are out of square.
  header.set('qformCode', isSheared(grid) ? 0 : space);

  async function* pieces(): AsyncGenerator<ArrayBufferView> {
    yield header.bytes;
    yield extension;
    for (const samples of volumes) yield* densePlanes(job, grid, fileLayout, samples);
  }
  await (extensionOf(path) === 'gz' ? appendGzipped : appendRaw)(sink, pieces());
}

/** NIfTI has metres, millimetres and microns. Any other known unit is converted to millimetres. */
function lengthUnitFor(units: Units, { isInMicrons }: FileLayout): { unitCode: number; factor: number } {
  if (units === 'unknown') return { unitCode: 0, factor: 1 };
  if (units === 'm') return { unitCode: UNIT_CODES.m, factor: 1 };
  if (units === 'mm' && isInMicrons) return { unitCode: UNIT_CODES.micron, factor: MICRONS_PER_MM };
  return { unitCode: UNIT_CODES.mm, factor: motionBetween({ units, up: 'z' }, { units: 'mm', up: 'z' })?.scale ?? 1 };
}

/** Programs differ on where a file with no space lies, so what still lies as such a source did has none either. */
function spaceCodeOf({ steps, firstCentre }: PatientPlacement, { niftiSpace = SCANNER_SPACE }: FileLayout): number {
  const isPlain =
    steps.every((step, axis) => step[axis] === length(step)) && length(firstCentre) < 1e-6 * length(steps[0]);
  return niftiSpace > 0 || isPlain ? niftiSpace : SCANNER_SPACE;
}

/** Both forms. The quaternion is a rotation, so left-handed axes have their third mirrored by the first spacing. */
function setPlacement(header: NiftiHeader, { steps, firstCentre }: PatientPlacement, timeStep: number): void {
  const [x, y] = steps.map(normalize);
  const z = normalize(cross(x, y));
  header.set('spacing', dot(z, steps[2]) < 0 ? -1 : 1, ...steps.map(length), timeStep, 1, 1, 1);
  const columns = [x, cross(z, x), z];
  const row = (index: number): Vec3 => vec3((axis) => columns[axis][index]);
  const [first, ...rest] = quaternionOfRotation([row(0), row(1), row(2)]);
  header.set('quaternion', ...rest.map((value) => (first < 0 ? -value : value)));
  header.set('qformOrigin', ...firstCentre);
  header.set('sform', ...[0, 1, 2].flatMap((index) => [...steps.map((step) => step[index]), firstCentre[index]]));
}
