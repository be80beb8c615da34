import { NORMAL } from '../../geometry/attribute.ts';
import { centreOf, emptyBounds } from '../../geometry/bounds.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { axisOf } from '../../geometry/cloud/point-fields.ts';
import { vectorAt } from '../../geometry/vector.ts';
import { sharedArray, toShared } from '../../parallel/shared-arrays.ts';
import type { ComputeContext } from '../context.ts';
import { fitSurfels } from '../reconstruction/fit-surfels.loop.ts';
import { momentsOf, orientSurfels } from '../reconstruction/orient-surfels.ts';
import { readSamples } from '../reconstruction/samples.ts';
import { LEAST_SAMPLES } from '../sampling/clear-samples.ts';
import type { PlaneFit } from '../spatial/plane-fit.ts';
import { Nearest, PointTree, type PointTreeData } from '../spatial/point-tree.ts';

const MOST_SURFELS = 150_000;
/** A surface is a site if its normals add up to this fraction of its area, upwards. */
const UPWARDS = 0.6;
/** On a site, whatever is no steeper than this faces up. */
const LEAST_RISE = 0.3;

/** Which way a cloud's surface faces, from place to place. */
export interface Sides {
  upAxis: number;
  isSite: boolean;
  /** A few of its places, and their outward normals in the tree's order. */
  tree: PointTreeData;
  normals: Float32Array;
}

/** Orients a thinned copy of the cloud, as a reconstruction does: by its own normals or scanners if it has any. */
export async function findSides({ job, up, crs }: ComputeContext, cloud: CloudData): Promise<Sides> {
  const [upAxis, origin] = [axisOf(up), centreOf(cloud.bounds ?? emptyBounds())];
  const samples =
    cloud.pointCount >= LEAST_SAMPLES ? await readSamples(job, cloud, origin, MOST_SURFELS, 0) : undefined;
  const surfels = samples && samples.masses.length >= LEAST_SAMPLES ? await fitSurfels(job, samples) : undefined;
  const members = samples && surfels ? await orientSurfels(job, samples, surfels, upAxis) : [];
  if (!surfels || members.length === 0)
    return {
      upAxis,
      isSite: true,
      tree: new PointTree(sharedArray(Float64Array, 0)).data,
      normals: sharedArray(Float32Array, 0),
    };
  const places = members.flatMap((member) =>
    vectorAt(surfels.points, member).map((value, axis) => value + origin[axis]),
  );
  const { data: tree } = new PointTree(toShared(Float64Array.from(places)));
  const normals = toShared(Float32Array.from([...tree.order].flatMap((at) => vectorAt(surfels.normals, members[at]))));
  const { vectorArea, area } = momentsOf(surfels, members);
  const isKnown = cloud.scans !== undefined || cloud.attributes.some(({ name }) => name === NORMAL);
  return { upAxis, isSite: !isKnown && (crs !== undefined || vectorArea[upAxis] > UPWARDS * area), tree, normals };
}

export class SideFinder {
  private readonly tree: PointTree;
  private readonly nearest = new Nearest(1);
  private readonly outwards = new Float64Array(3);

  constructor(private readonly sides: Sides) {
    this.tree = new PointTree(sides.tree);
  }

  /** 1 if a point is outside or above the cloud, and else -1. `plane` is the cloud's at the closest point, if it has one. */
  sideOf(points: Float64Array, at: number, cloud: Float64Array, closest: number, plane: PlaneFit | undefined): number {
    const { nearest, outwards } = this;
    const { upAxis, isSite, normals } = this.sides;
    outwards.fill(0);
    outwards[upAxis] = 1;
    if (normals.length > 0 && !(isSite && (!plane || Math.abs(plane.normal[upAxis]) > LEAST_RISE))) {
      nearest.clear();
      this.tree.search(cloud[closest], cloud[closest + 1], cloud[closest + 2], nearest);
      for (let axis = 0; axis < 3; axis++) outwards[axis] = normals[3 * nearest.indices[0] + axis];
    }
    let [height, agreement] = [0, plane ? 0 : 1];
    for (let axis = 0; axis < 3; axis++) {
      if (plane) {
        height += plane.normal[axis] * (points[at + axis] - plane.centre[axis]);
        agreement += plane.normal[axis] * outwards[axis];
      } else height += outwards[axis] * (points[at + axis] - cloud[closest + axis]);
    }
    return height * agreement < 0 ? -1 : 1;
  }
}
