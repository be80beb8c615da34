import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MeshoptSimplifier } from 'meshoptimizer';
import { readModel } from '../../../compute/formats/read-model.ts';
import { compactMesh, loadMeshShape, type MeshData, storeMesh } from '../../../compute/geometry/mesh.ts';
import { nodeFiles } from '../../../compute/hosts/node/file-system.ts';
import { peakMemoryMb } from '../../../compute/hosts/node/peak-memory.ts';
import { withJob, writeFile } from '../../../scripts/inputs.ts';
import type { Entry, Rival } from '../comparison/contest.ts';
import { inChild } from '../suite.ts';
import open3dSource from './open3d_decimate.py?raw';
import { runPythonPeer } from './python.ts';

/** It has no files of its own, so it is given our reader and writer. */
export function decimateWithMeshoptimizer(
  path: string,
  output: string,
  triangles: number,
  movesVertices: boolean,
): Promise<Pick<Entry, 'computeMs' | 'peakMb'>> {
  return withJob(async (job) => {
    await MeshoptSimplifier.ready;
    const shape = await loadMeshShape(job.store, (await readModel(job, nodeFiles, path)).data as MeshData);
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
    const computeMs = performance.now() - start;
    await writeFile(job, await storeMesh(job.store, compactMesh({ ...shape, indices: kept })), output);
    return { computeMs, peakMb: peakMemoryMb() };
  });
}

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

function meshlab(folder: string, path: string, triangles: number): Entry | undefined {
  const [script, output] = [join(folder, 'meshlab.mlx'), join(folder, 'meshlab.ply')];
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
      output,
      '-s',
      script,
    ]);
    return status === 0 && existsSync(output) ? performance.now() - start : Number.NaN;
  };
  // The same command with no filter gives the time for starting, reading and writing.
  const overhead = timed('');
  if (Number.isNaN(overhead)) return undefined;
  const wholeMs = timed(filter);
  return { who: 'MeshLab', computeMs: Math.max(1, wholeMs - overhead), wholeMs, isPeer: true, output, facts: {} };
}

export function peerDecimators(folder: string, path: string, triangles: number): Rival[] {
  const meshoptimizer = (call: string): Entry => {
    const [output, start] = [join(folder, `${call}.ply`), performance.now()];
    const run = inChild(decimateWithMeshoptimizer, path, output, triangles, call !== 'simplify') as Entry;
    return {
      ...run,
      who: `meshoptimizer \`${call}\``,
      wholeMs: performance.now() - start,
      isPeer: true,
      output,
      facts: {},
    };
  };
  const open3d = (): Entry | undefined => {
    const output = join(folder, 'open3d.ply');
    const entry = runPythonPeer('Open3D', open3dSource, [path, output, triangles]);
    return entry && { ...entry, output };
  };
  return [
    () => meshoptimizer('simplify'),
    () => meshoptimizer('simplifyWithUpdate'),
    open3d,
    () => meshlab(folder, path, triangles),
  ];
}
