import type { Job } from '../../compute/core/job.ts';
import { seededRandom } from '../../compute/core/random.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import type { MeshData } from '../../compute/geometry/mesh.ts';
import { vec3 } from '../../compute/geometry/vector.ts';
import { packGrid } from '../../compute/geometry/voxel-dense.ts';
import { INTENSITY, type VoxelData } from '../../compute/geometry/voxel-grid.ts';
import { noiseFrom } from './noise.ts';
import { blendedTubes, DIMS, ORIGIN, SPACING, surfaceAtZero, type TubeKnot } from './tubes.ts';

/** In Hounsfield units. */
const [TISSUE, CONTRAST, NOISE] = [40, 350, 18];
/** The scanner blurs a wall over about this many millimetres. */
const BLUR = 0.7;

/** Each passes through its balls. The left artery narrows, the right one bulges, and a bridge between them makes a loop. */
// biome-ignore format: one artery a line
const ARTERIES: TubeKnot[][] = [
  [[2, 0, 6, 6.5], [-2, 2, 18, 6.2], [0, 0, 32, 6]],
  [[0, 0, 32, 5.5], [-9, -2, 42, 4.6], [-16, -4, 50, 2.4], [-20, -4, 60, 4.2], [-20, 0, 74, 3.4], [-13, 6, 85, 2.8], [-12, 10, 97, 2.3]],
  [[0, 0, 32, 5.5], [11, 2, 42, 4.6], [18, 4, 53, 7.5], [19, 3, 66, 4], [23, -3, 78, 3.2], [20, -10, 94, 2.4]],
  [[-20, -4, 60, 3], [-31, 0, 62, 2.8], [-39, 8, 70, 2.4], [-46, 10, 82, 2]],
  [[-20, 0, 74, 2.8], [-28, -8, 82, 2.4], [-31, -15, 93, 2]],
  [[-20, 0, 74, 2.4], [-8, -4, 72, 2.2], [6, 4, 73, 2.2], [19, 3, 66, 2.4]],
  [[23, -3, 78, 2.6], [33, 4, 82, 2.3], [39, 12, 93, 2]],
  [[11, 2, 42, 3], [24, -6, 37, 2.8], [36, -9, 42, 2.4], [46, -6, 54, 2]],
];

/** A branching artery with seven ends and one loop. */
export function buildVessel(job: Job): Promise<MeshData> {
  return buildMesh(job, surfaceAtZero(blendedTubes(ARTERIES)));
}

/** The same arteries as a CT scan with contrast would show them. */
export function buildAngiogram(job: Job): Promise<VoxelData> {
  const random = seededRandom(3);
  const values = Int16Array.from(
    blendedTubes(ARTERIES),
    (distance) => TISSUE + ((CONTRAST - TISSUE) * (1 - Math.tanh(distance / BLUR))) / 2 + NOISE * noiseFrom(random),
  );
  const frame = { dims: DIMS, origin: vec3((axis) => ORIGIN[axis] - SPACING / 2), voxelSize: vec3(() => SPACING) };
  return packGrid(job.store, frame, new Uint8Array(values.length).fill(1), [
    { format: { name: INTENSITY, type: 'int16', components: 1 }, values },
  ]);
}
