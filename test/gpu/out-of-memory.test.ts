import { afterEach, expect, test, vi } from 'vitest';
import { MEGABYTE } from '../../compute/core/scalars.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { GPUS } from '../support/backends.ts';
import { countDifferences, voxelsOf } from '../support/contents.ts';
import { soup } from '../support/shapes.ts';
import { newJob } from '../support/workspace.ts';

const [{ gpu }] = GPUS;
afterEach(() => vi.restoreAllMocks());

/** The device reports that it is out of memory after any job that asked for a larger buffer. */
function limitBuffersTo(bytes: number) {
  const { device } = gpu;
  const [create, pop] = [device.createBuffer.bind(device), device.popErrorScope.bind(device)];
  let isOver = false;
  vi.spyOn(device, 'createBuffer').mockImplementation((request) => {
    isOver ||= request.size > bytes;
    return create(request);
  });
  vi.spyOn(device, 'popErrorScope').mockImplementation(async () => {
    const wasOver = isOver;
    isOver = false;
    return (await pop()) ?? (wasOver ? { message: 'out of memory' } : null);
  });
}

async function voxelized(device) {
  const job = newJob({ memoryMb: 256 });
  const mesh = await buildMesh(job, soup([0, 0, 0, 1, 1, 1, 1, 0.99, 1]));
  const { data } = await runTool(job, toolNamed('voxelize'), { mesh }, { resolution: 512 }, device);
  return { voxels: await voxelsOf(data), warnings: job.warnings };
}

test('a job that the GPU has no room for runs again in smaller batches, with the same result', async () => {
  const expected = await voxelized(gpu);
  limitBuffersTo(10 * MEGABYTE);
  const { voxels, warnings } = await voxelized(gpu);
  expect(warnings).toEqual([expect.stringMatching(/^the GPU ran out of memory, so .* budget of 1\d(\.\d+)? MB$/)]);
  expect(countDifferences(voxels, expected.voxels)).toBe(0);
});

test('if no batch is small enough, that job fails and the next one works', async () => {
  limitBuffersTo(0);
  await expect(voxelized(gpu)).rejects.toThrow('the GPU ran out of memory, even in small batches');
  vi.restoreAllMocks();
  const { voxels, warnings } = await voxelized(gpu);
  expect([voxels.length > 512, warnings]).toEqual([true, []]);
});
