import { add, cross, dot, length, normalize, scale, subtract, type Vec3 } from '../../../geometry/vector.ts';

/** A loop of border edges, in the direction in which the triangles beside it run. */
export interface Rim {
  corners: Vec3[];
  centre: Vec3;
  /** The loop runs anticlockwise about the normal. */
  normal: Vec3;
  /** The area within the loop, as seen along the normal. */
  area: number;
  /** The radius of a circle of that area. */
  radius: number;
  perimeter: number;
  /** The farthest that a corner lies from the centre, and from the plane through it. */
  reach: number;
  warp: number;
}

export function rimOf(corners: Vec3[]): Rim {
  let twiceArea: Vec3 = [0, 0, 0];
  let moment: Vec3 = [0, 0, 0];
  let perimeter = 0;
  for (const [at, corner] of corners.entries()) {
    const [from, to] = [subtract(corner, corners[0]), subtract(corners[(at + 1) % corners.length], corners[0])];
    const size = length(subtract(to, from));
    twiceArea = add(twiceArea, cross(from, to));
    moment = add(moment, scale(add(from, to), size / 2));
    perimeter += size;
  }
  const [centre, normal] = [add(corners[0], scale(moment, 1 / perimeter)), normalize(twiceArea)];
  let [reach, warp] = [0, 0];
  for (const corner of corners) {
    const offset = subtract(corner, centre);
    reach = Math.max(reach, length(offset));
    warp = Math.max(warp, Math.abs(dot(offset, normal)));
  }
  const area = length(twiceArea) / 2;
  return { corners, centre, normal, area, radius: Math.sqrt(area / Math.PI), perimeter, reach, warp };
}

/** Gives a point's place in a rim's plane, where the rim runs anticlockwise. */
export function ontoRimPlane({ centre, normal }: Rim): (point: Vec3) => [number, number] {
  const u = normalize(cross(normal, Math.abs(normal[0]) < 0.6 ? [1, 0, 0] : [0, 1, 0]));
  const v = cross(normal, u);
  return (point) => [dot(subtract(point, centre), u), dot(subtract(point, centre), v)];
}

/** Whether a rim runs round every one of the points, as seen along its normal. */
export function encircles(rim: Rim, points: Vec3[]): boolean {
  const project = ontoRimPlane(rim);
  const outline = rim.corners.map(project);
  return points.map(project).every(([x, y]) => {
    let isInside = false;
    for (let at = 0, before = outline.length - 1; at < outline.length; before = at++) {
      const [from, to] = [outline[before], outline[at]];
      if (from[1] > y !== to[1] > y && x < from[0] + ((y - from[1]) * (to[0] - from[0])) / (to[1] - from[1]))
        isInside = !isInside;
    }
    return isInside;
  });
}

/** Places that are evenly spread along a rim, each with the direction in which the rim runs there. */
export function rimSamples({ corners, perimeter }: Rim, count: number): { point: Vec3; along: Vec3 }[] {
  const samples: { point: Vec3; along: Vec3 }[] = [];
  let walked = 0;
  for (const [at, corner] of corners.entries()) {
    const edge = subtract(corners[(at + 1) % corners.length], corner);
    const [start, size] = [walked, length(edge)];
    walked += size;
    // An odd offset keeps the samples off the corners of regular polygons.
    for (let next = ((samples.length + 0.37) * perimeter) / count; next < walked; next += perimeter / count)
      samples.push({ point: add(corner, scale(edge, (next - start) / size)), along: scale(edge, 1 / size) });
  }
  return samples;
}

export function nearestOnRim({ corners }: Rim, point: Vec3): Vec3 {
  let [nearest, least] = [corners[0], Infinity];
  for (const [at, corner] of corners.entries()) {
    const edge = subtract(corners[(at + 1) % corners.length], corner);
    const fraction = Math.min(1, Math.max(0, dot(subtract(point, corner), edge) / dot(edge, edge) || 0));
    const place = add(corner, scale(edge, fraction));
    const distance = length(subtract(place, point));
    if (distance < least) [nearest, least] = [place, distance];
  }
  return nearest;
}
