// Which side of its plane each normal is on.

import type { StoreReader } from '../../core/store.ts';
import { columnValues, NORMAL, readColumn } from '../../geometry/attribute.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { scanIndexOf } from '../../geometry/cloud/scans.ts';
import { Nearest, PointTree } from '../spatial/point-tree.ts';
import type { Facing, NormalOptions } from './fit-normals.ts';

/** Towards the nearest of some places, given as x, y, z triples. */
export function facingPlaces(places: number[]): NormalOptions['facingIn'] {
  const tree = new PointTree(Float64Array.from(places));
  const nearest = new Nearest(1);
  const facing: Facing = (_index, points, at, direction) => {
    nearest.clear();
    tree.search(points[at], points[at + 1], points[at + 2], nearest);
    for (let c = 0; c < 3; c++) direction[c] = tree.points[3 * nearest.indices[0] + c] - points[at + c];
    return isDirection(direction);
  };
  return async () => facing;
}

/** The way that a point's old normal faces, or else towards its scanner. */
export function facingAsKnown(store: StoreReader, cloud: CloudData): NormalOptions['facingIn'] {
  const { scans } = cloud;
  const attribute = cloud.attributes.find(({ name, components }) => name === NORMAL && components === 3);
  return async ({ first, count }) => {
    const old = attribute && columnValues(await readColumn(store, attribute, first, count));
    const sourceIndices = new Uint32Array(scans ? count : 0);
    if (scans) await store.read(cloud.sourceIndices.blob, 4 * first, sourceIndices);
    return (index, points, at, direction) => {
      if (old) {
        for (let c = 0; c < 3; c++) direction[c] = old[3 * index + c];
        if (isDirection(direction)) return true;
      }
      const pose = scans?.[scanIndexOf(scans, sourceIndices[index])].pose;
      if (!pose) return false;
      for (let c = 0; c < 3; c++) direction[c] = pose.position[c] - points[at + c];
      return isDirection(direction);
    };
  };
}

function isDirection(vector: Float64Array): boolean {
  const size = Math.abs(vector[0]) + Math.abs(vector[1]) + Math.abs(vector[2]);
  return size > 0 && size < Infinity;
}
