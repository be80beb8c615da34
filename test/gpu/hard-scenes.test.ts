// Visibility in noisy, unevenly sampled clouds, against ray tracing of the shapes that they were sampled from.
import { describe, expect, test } from 'vitest';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { GPUS } from '../support/backends.ts';
import { HARD_SCENES } from '../support/hard-scenes.ts';
import { seenBy } from '../support/seen-by.ts';
import { scoreScene, traceScene } from '../support/traced-truth.ts';
import { newJob } from '../support/workspace.ts';

const TRACED_STRIDE = 5;

describe.each(HARD_SCENES)('%s', (_, sceneOf) => {
  // The truth is that of the points before their noise, which is the same at every level.
  let truth: Uint8Array[];

  test.each([
    [0, 'the CPU', undefined],
    [0.5, 'the GPU', GPUS[0].gpu],
    [1, 'the CPU', undefined],
  ])('hide what they should and little else, at a noise of %d spacings, on %s', async (noise, _, gpu) => {
    const scene = sceneOf({ noise });
    truth ??= traceScene(scene, TRACED_STRIDE);
    const cloud = await buildCloudFromColumns(newJob(), Float64Array.from(scene.points.flat()));
    const { leaked, found } = scoreScene(truth, await seenBy(newJob(), cloud, scene.cameras, gpu));
    expect(leaked).toBeLessThanOrEqual(noise > 0.5 ? 0.01 : 0.005);
    expect(found).toBeGreaterThanOrEqual(0.97);
  });
});
