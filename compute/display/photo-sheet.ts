import { type Lens, radiusLimit, rayOf } from '../geometry/lens.ts';

/** Across the photo. Straight edges between this many rays stay well within a screen pixel of a real lens's curve. */
const CELLS = 96;

/** A photo with its distortion taken out: a grid over its pixels, with each corner on the ray that the pixel saw. */
export interface PhotoSheet {
  /** x, y, 1 in the camera's axes. */
  rays: Float32Array;
  /** From the photo's top left corner, 0 to 1. */
  places: Float32Array;
  triangles: Uint16Array;
  /** The largest size of any ray's x, and of any y. */
  reach: [number, number];
}

export function photoSheet(lens: Lens): PhotoSheet {
  const limit = radiusLimit(lens);
  const side = CELLS + 1;
  const places = Array.from({ length: side * side }, (_, at) => [(at % side) / CELLS, Math.floor(at / side) / CELLS]);
  const rays = places.map(([across, down]) => rayOf(lens, across * lens.width, down * lens.height, limit));
  const triangles = places.flatMap(([across, down], at) => {
    const corners = [at, at + side, at + 1, at + 1, at + side, at + side + 1];
    return across < 1 && down < 1 && corners.every((corner) => rays[corner]) ? corners : [];
  });
  const reachOn = (axis: number): number => rays.reduce((most, ray) => Math.max(most, Math.abs(ray?.[axis] ?? 0)), 0);
  return {
    rays: Float32Array.from(rays.flatMap((ray) => [...(ray ?? [0, 0]), 1])),
    places: Float32Array.from(places.flat()),
    triangles: Uint16Array.from(triangles),
    reach: [reachOn(0), reachOn(1)],
  };
}
