import { join } from 'node:path';
import { encode } from 'fast-png';
import type { Job } from '../../compute/core/job.ts';
import { bytesOf } from '../../compute/core/scalars.ts';
import { putBlob } from '../../compute/core/store.ts';
import { readModel } from '../../compute/formats/read-model.ts';
import { UV } from '../../compute/geometry/attribute.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import type { CameraData } from '../../compute/geometry/camera.ts';
import type { LayerData, ParameterValues } from '../../compute/geometry/layer.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { buildKnot } from '../../resources/samples/knot.ts';
import { buildTown, flightOver } from '../../resources/samples/survey.ts';
import { DRAGON } from '../../scripts/inputs.ts';
import { rotatedBox, sheet } from '../support/shapes.ts';

export interface BenchCase {
  title: string;
  tool: string;
  /** A key of `INPUTS` for each of the tool's inputs. */
  inputs: Record<string, string>;
  parameters: ParameterValues;
  memoryMb?: number;
  outputExtension: string;
  /** The fact that both back ends should agree on. */
  result: string;
  isQuick?: boolean;
  /** For long cases: one timed run, and none on the CPU path. */
  isGpuOnly?: boolean;
}

const LOTS = 10;

/** 100 cameras of 2000 x 1500, and one of 8192 x 5460 that sees the whole town. */
function surveyFlight(): CameraData {
  const strips = flightOver({ lots: LOTS, columns: 10, rows: 10, width: 2000, height: 1500 });
  const overview = flightOver({ lots: LOTS, columns: 1, rows: 1, width: 8192, height: 5460 });
  return {
    kind: 'cameras',
    lenses: [...strips.lenses, ...overview.lenses],
    cameras: [...strips.cameras, { ...overview.cameras[0], lens: 1 }],
  };
}

/** A bumpy tube with a seam down its side. */
async function texturedTube(job: Job, cuts: number): Promise<LayerData> {
  const raw = sheet(cuts, (u, v) => {
    const angle = 2 * Math.PI * (u % 1);
    const radius = 1 + 0.05 * Math.sin(9 * angle) * Math.sin(40 * v);
    return [radius * Math.cos(angle), radius * Math.sin(angle), 6 * v];
  });
  const uvs = new Float32Array(2 * (cuts + 1) ** 2).map(
    (_, at) => (at % 2 ? Math.floor((at >> 1) / (cuts + 1)) : (at >> 1) % (cuts + 1)) / cuts,
  );
  const image = await putBlob(
    job.store,
    encode({ width: 2, height: 2, channels: 1, data: Uint8Array.of(0, 255, 255, 0) }),
  );
  const mesh = await buildMesh(job, {
    ...raw,
    columns: [{ name: UV, type: 'float32', components: 2, bytes: bytesOf(uvs) }],
  });
  return {
    ...mesh,
    materials: [
      {
        name: 'checks',
        color: [1, 1, 1, 1],
        textures: { color: { name: 'checks.png', mediaType: 'image/png', image } },
      },
    ],
  };
}

export const INPUTS: Record<string, (job: Job) => LayerData | Promise<LayerData>> = {
  'dragon.ply': async (job) => (await readModel(job, nodeFiles, DRAGON)).data,
  'box-coarse.ply': (job) => buildMesh(job, rotatedBox(1)),
  'box-fine.ply': (job) => buildMesh(job, rotatedBox(256)),
  'knot-1m.ply': (job) => buildKnot(job, 2000, 250),
  'knot-10m.ply': (job) => buildKnot(job, 6250, 800),
  'tube-20m.glb': (job) => texturedTube(job, 3163),
  'town-2m.las': (job) => buildTown(job, { points: 2_000_000, lots: LOTS }),
  'town-20m.las': (job) => buildTown(job, { points: 20_000_000, lots: LOTS }),
  [join('flight', 'images.txt')]: surveyFlight,
};

function voxelizing(title: string, mesh: string, resolution: number): BenchCase {
  return {
    title: `Voxelize ${title} at ${resolution}`,
    tool: 'voxelize',
    inputs: { mesh },
    parameters: { resolution },
    outputExtension: 'binvox',
    result: 'voxels',
  };
}

function decimating(title: string, mesh: string): BenchCase {
  return {
    title: `Decimate ${title} to 10%`,
    tool: 'decimate',
    inputs: { mesh },
    parameters: {},
    outputExtension: 'ply',
    result: 'triangles',
  };
}

function occluding(millions: number, nearest: boolean): BenchCase {
  return {
    title: `Occlusion${nearest ? ' `--nearest`' : ''}, ${millions} million points by 101 cameras`,
    tool: 'occlusion',
    inputs: { cloud: `town-${millions}m.las`, cameras: join('flight', 'images.txt') },
    parameters: { nearest },
    memoryMb: 512,
    outputExtension: 'las',
    result: 'pointViews',
  };
}

export const CASES: BenchCase[] = [
  voxelizing('the dragon', 'dragon.ply', 256),
  { ...voxelizing('the dragon', 'dragon.ply', 1024), isQuick: true },
  voxelizing('the dragon', 'dragon.ply', 2048),
  voxelizing('a box of 12 triangles', 'box-coarse.ply', 1024),
  voxelizing('that box in 786,432 triangles', 'box-fine.ply', 1024),
  { ...decimating('the dragon', 'dragon.ply'), isQuick: true },
  { ...decimating('1 million triangles', 'knot-1m.ply'), isGpuOnly: true },
  { ...decimating('10 million triangles', 'knot-10m.ply'), isGpuOnly: true },
  { ...decimating('20 million textured triangles', 'tube-20m.glb'), outputExtension: 'glb', isGpuOnly: true },
  { ...occluding(2, true), isQuick: true },
  occluding(20, true),
  occluding(20, false),
];
