// Graphics cards have subgroups of 4 to 128 threads. lavapipe's follow its vector width, and are 8 in the other tests.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { buildKnot } from '../../resources/samples/knot.ts';
import { generateFile } from '../../scripts/inputs.ts';
import { json } from '../support/command.ts';
import { folder } from '../support/workspace.ts';

const isLavapipe = json('doctor').adapters[0]?.kind === 'lavapipe';
const VOXELIZE = 'voxelize knot.ply --solid --resolution 96 --force -o';
const DECIMATE = 'decimate knot.ply --triangles 1500 --force -o';

describe.runIf(isLavapipe)('the kernels that use subgroups', () => {
  let error = 0;
  beforeAll(async () => {
    await generateFile(join(folder, 'knot.ply'), (job) => buildKnot(job, 300, 40));
    json(`${VOXELIZE} cpu.nrrd --backend cpu`);
    json(`${DECIMATE} cpu.ply --backend cpu`);
    error = json('compare cpu.ply knot.ply --backend cpu').mean;
  });

  test.each([4, 16])('agree with the CPU path at a width of %i', (width) => {
    const env = { LP_NATIVE_VECTOR_WIDTH: `${32 * width}` };
    expect(json('doctor', env).adapters[0].subgroupSize).toBe(width);
    expect(json(`${VOXELIZE} gpu.nrrd --backend gpu`, env).backend).toBe('gpu');
    expect(readFileSync(join(folder, 'gpu.nrrd')).equals(readFileSync(join(folder, 'cpu.nrrd')))).toBe(true);
    expect(json(`${DECIMATE} gpu.ply --backend gpu`, env)).toMatchObject({ backend: 'gpu', triangles: 1500 });
    expect(json('health gpu.ply')).toMatchObject({ closed: true, crossings: 0 });
    expect(json('compare gpu.ply knot.ply --backend cpu').mean).toBeLessThan(1.1 * error);
  });
});
