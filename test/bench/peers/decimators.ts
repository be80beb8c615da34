import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MeshoptSimplifier } from 'meshoptimizer';
import type { Job } from '../../../compute/core/job.ts';
import { readModel } from '../../../compute/formats/read-model.ts';
import { compactMesh, loadMeshShape, type MeshData, storeMesh } from '../../../compute/geometry/mesh.ts';
import { nodeFiles } from '../../../compute/hosts/node/file-system.ts';

export interface Decimation {
  data: MeshData;
  milliseconds: number;
}

export interface DecimationTask {
  job: Job;
  mesh: MeshData;
  /** The same mesh as a PLY file, and a folder for others. */
  path: string;
  folder: string;
  triangles: number;
}

/** Undefined where the peer is not installed. */
export type Decimator = (task: DecimationTask) => Promise<Decimation | undefined>;

function meshoptimizer(movesVertices: boolean): Decimator {
  return async ({ job, mesh, triangles }) => {
    await MeshoptSimplifier.ready;
    const shape = await loadMeshShape(job.store, mesh);
    const { indices, positions } = shape;
    const start = performance.now();
    const kept = movesVertices
      ? indices.subarray(
          0,
          MeshoptSimplifier.simplifyWithUpdate(
            indices,
            positions,
            3,
            new Float32Array(0),
            0,
            [],
            null,
            3 * triangles,
            1,
          )[0],
        )
      : MeshoptSimplifier.simplify(indices, positions, 3, 3 * triangles, 1)[0];
    const milliseconds = performance.now() - start;
    return { data: await storeMesh(job.store, compactMesh({ ...shape, indices: kept })), milliseconds };
  };
}

async function resultOf(job: Job, path: string, milliseconds: number): Promise<Decimation> {
  return { data: (await readModel(job, nodeFiles, path)).data as MeshData, milliseconds };
}

const open3d: Decimator = async ({ job, path, folder, triangles }) => {
  const result = join(folder, 'open3d.ply');
  const args = [join('test', 'bench', 'peers', 'open3d_decimate.py'), path, result, String(triangles)];
  // Debian's package is for Debian's own Python, whatever is first on the path.
  const { status, stdout } = spawnSync('/usr/bin/python3', args, { encoding: 'utf8' });
  return status === 0 ? resultOf(job, result, Number(stdout.trim().split('\n').at(-1))) : undefined;
};

/** MeshLab's server wants every parameter spelled out. */
const MESHLAB_DEFAULTS = {
  TargetPerc: ['Float', 0],
  QualityThr: ['Float', 0.3],
  PreserveBoundary: ['Bool', false],
  BoundaryWeight: ['Float', 1],
  PreserveNormal: ['Bool', false],
  PreserveTopology: ['Bool', false],
  OptimalPlacement: ['Bool', true],
  PlanarQuadric: ['Bool', false],
  PlanarWeight: ['Float', 0.001],
  QualityWeight: ['Bool', false],
  AutoClean: ['Bool', true],
  Selected: ['Bool', false],
};

const meshlab: Decimator = async ({ job, path, folder, triangles }) => {
  const [script, result] = [join(folder, 'meshlab.mlx'), join(folder, 'meshlab.ply')];
  const settings = Object.entries({ TargetFaceNum: ['Int', triangles], ...MESHLAB_DEFAULTS }).map(
    ([name, [type, value]]) => `<Param type="Rich${type}" name="${name}" value="${value}"/>`,
  );
  const filter = `<filter name="Simplification: Quadric Edge Collapse Decimation">${settings.join('')}</filter>`;
  const timed = (body: string): number => {
    writeFileSync(script, `<!DOCTYPE FilterScript><FilterScript>${body}</FilterScript>`);
    const start = performance.now();
    const { status } = spawnSync('xvfb-run', [
      '--auto-servernum',
      'meshlabserver',
      '-i',
      path,
      '-o',
      result,
      '-s',
      script,
    ]);
    return status === 0 && existsSync(result) ? performance.now() - start : Number.NaN;
  };
  // The same command with no filter gives the time for starting, reading and writing.
  const overhead = timed('');
  const milliseconds = timed(filter) - overhead;
  return Number.isNaN(milliseconds) ? undefined : resultOf(job, result, Math.max(0, milliseconds));
};

export const PEERS: Record<string, Decimator> = {
  'meshoptimizer `simplify`': meshoptimizer(false),
  'meshoptimizer `simplifyWithUpdate`': meshoptimizer(true),
  Open3D: open3d,
  MeshLab: meshlab,
};
