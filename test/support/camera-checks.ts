import { expect } from 'vitest';
import { readModel } from '../../compute/formats/read-model.ts';
import { type CameraData, toCamera } from '../../compute/geometry/camera.ts';
import type { CloudData } from '../../compute/geometry/cloud/cloud.ts';
import { pixelOf } from '../../compute/geometry/lens.ts';
import type { Vec3 } from '../../compute/geometry/vector.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { valuesOf } from './contents.ts';
import { newJob } from './workspace.ts';

export function near(values: number[], digits = 9) {
  return values.map((value) => expect.closeTo(value, digits));
}

export function project({ cameras, lenses }: CameraData, index: number, point: number[]) {
  const [x, y, z] = toCamera(cameras[index], point as Vec3);
  return pixelOf(lenses[cameras[index].lens], x / z, y / z);
}

/** A reconstruction's own points. */
export async function readPoints(path: string) {
  const cloud = (await readModel(newJob(), nodeFiles, path, ['mesh', 'cloud'])).data as CloudData;
  return { position: await valuesOf(cloud, 'position'), color: await valuesOf(cloud, 'color') };
}
