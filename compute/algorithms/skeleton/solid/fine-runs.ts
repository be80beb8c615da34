// A closed mesh as runs of fine voxels.

import type { GridFrame } from '../../../geometry/grid-frame.ts';
import { cross, dot, normalize, subtract, type Vec3, vec3, vectorAt } from '../../../geometry/vector.ts';
import { BRICK_SIDE } from '../../../geometry/voxel-grid.ts';
import { firstCentreFrom } from '../../voxelize/crossings/crossing-finder.ts';
import { type SlabRays, sortedRays, TRIANGLE_SPAN } from '../../voxelize/crossings/sorted-rays.ts';
import { type GridContext, type GridTriangles, SUBVOXELS } from '../../voxelize/grid-space.ts';
import { type RunGrid, RunList } from '../run-grid.ts';

/** In subvoxels. Faces nearer than this touch, but for rounding. */
const CONTACT = SUBVOXELS / 32;
/** In subvoxels. The voxels in a thinner wall may touch only at their edges. */
const THIN_WALL = 2 * SUBVOXELS;
/** The two sides of a gap or a wall face each other to within this cosine, which those of a crease or an edge do not. */
const FACING = -0.9;
/** A rough surface has thin gaps and walls on fewer than this fraction of its rays. */
const USUAL_SLIVERS = 0.002;

/** A stretch of a ray between two crossings. One object stands for each in turn. */
interface Stretch {
  u: number;
  v: number;
  /** In subvoxels. */
  from: number;
  end: number;
  isSolid: boolean;
  firstTriangle: number;
  lastTriangle: number;
}
type StretchVisitor = (stretch: Stretch) => void;

function visitStretches({ starts, crossings }: SlabRays, width: number, firstV: number, visit: StretchVisitor): void {
  const stretch: Stretch = { u: 0, v: 0, from: 0, end: 0, isSolid: false, firstTriangle: 0, lastTriangle: 0 };
  for (let ray = 0; ray + 1 < starts.length; ray++) {
    for (let at = starts[ray], winding = 0; at < starts[ray + 1]; at++) {
      const depthWord = (crossings[at] / TRIANGLE_SPAN) | 0;
      stretch.isSolid = winding !== 0;
      winding += 2 * (depthWord & 1) - 1;
      if (stretch.isSolid && winding !== 0) continue;
      stretch.u = ray % width;
      stretch.v = firstV + ((ray / width) | 0);
      stretch.from = stretch.end;
      stretch.end = depthWord >> 1;
      stretch.firstTriangle = stretch.lastTriangle;
      stretch.lastTriangle = (crossings[at] - depthWord * TRIANGLE_SPAN) | 0;
      if (at > starts[ray]) visit(stretch);
    }
  }
}

function isBetweenFacingSides({ vertices, indices }: GridTriangles, stretch: Stretch): boolean {
  const [first, last] = [stretch.firstTriangle, stretch.lastTriangle].map((triangle) => {
    const [a, b, c] = [0, 1, 2].map((corner) => vectorAt(vertices, indices[3 * triangle + corner]));
    return normalize(cross(subtract(b, a), subtract(c, a)));
  });
  return dot(first, last) < FACING;
}

/** Sends rays along an axis through voxels that are `stride` times as large. u and v are the two axes after it. */
async function castAlong(
  context: GridContext,
  frame: GridFrame,
  { vertices, indices }: GridTriangles,
  axis: number,
  stride: number,
  visit: StretchVisitor,
): Promise<void> {
  const turned = new Int32Array(vertices.length);
  for (let at = 0; at < vertices.length; at += 3)
    for (let to = 0; to < 3; to++) turned[at + to] = vertices[at + ((to + axis) % 3)] / stride;
  const dims = vec3((to) => Math.ceil(frame.dims[(to + axis) % 3] / stride));
  const advance = (done: number): Promise<void> => context.job.advance('Voxelizing', done);
  let firstV = 0;
  for await (const rays of sortedRays(context, { ...frame, dims }, { vertices: turned, indices }, advance)) {
    await context.clock.time('fill', () => visitStretches(rays, dims[1], firstV, visit));
    firstV += BRICK_SIDE;
  }
}

/**
 * The voxels whose centres are inside. If rays every `stride` voxels find gaps or walls that are thinner than a voxel,
 * rays along all three axes then clear a voxel in each such gap and thicken each such wall by one on either side.
 */
export async function fineRuns(
  context: GridContext,
  frame: GridFrame,
  triangles: GridTriangles,
  stride: number,
): Promise<RunGrid> {
  const { dims } = frame;
  let [stretches, gaps, walls] = [0, 0, 0];
  for (let axis = 0; axis < 3 && stride > 1; axis++) {
    await castAlong(context, frame, triangles, axis, stride, (stretch) => {
      const { from, end, isSolid } = stretch;
      const span = stride * (end - from);
      stretches += Number(isSolid);
      if (span < CONTACT || span >= (isSolid ? THIN_WALL : SUBVOXELS) || !isBetweenFacingSides(triangles, stretch))
        return;
      if (isSolid) walls++;
      else gaps++;
    });
  }
  const [hasGaps, hasWalls] = [gaps, walls].map((count) => count > USUAL_SLIVERS * stretches);

  const list = new RunList();
  const [cleared, added]: number[][] = [[], []];
  for (let axis = 0; axis < (hasGaps || hasWalls ? 3 : 1); axis++) {
    const strides: Vec3 = [1, dims[0], dims[0] * dims[1]];
    const [along, acrossU, acrossV] = vec3((to) => strides[(to + axis) % 3]);
    await castAlong(context, frame, triangles, axis, 1, (stretch) => {
      const { from, end, isSolid, u, v } = stretch;
      const first = firstCentreFrom(from);
      const past = firstCentreFrom(end);
      if (isSolid && axis === 0) list.add(first, past, u, v);
      if (end - from < CONTACT || end - from >= THIN_WALL) return;
      // Rays along different axes may disagree on a centre that is next to the surface, so none is taken on trust.
      const line = u * acrossU + v * acrossV;
      if (!isSolid && hasGaps) cleared.push(line + along * Math.floor((from + end) / 2 / SUBVOXELS));
      if (!isSolid || !hasWalls || !isBetweenFacingSides(triangles, stretch)) return;
      for (let at = Math.max(0, first - 1); at <= Math.min(dims[axis] - 1, past); at++) added.push(line + along * at);
    });
  }
  return context.clock.time('fill', () =>
    list
      .toGrid({ min: [0, 0, 0], max: dims })
      .withVoxels(cleared, false)
      .withVoxels(added, true),
  );
}
