import { areaVector, type Surface } from './closest-point.ts';

export interface Samples {
  points: Float32Array;
  /** The triangle that each lies on. */
  triangles: Uint32Array;
  /** The surface's area. */
  area: number;
}

/** The steps of the R2 sequence, which fills a square more evenly than random points do. */
const [STEP_S, STEP_T] = [0.7548776662466927, 0.5698402909980532];

/** `count` points that each stand for the same area, in the order of the triangles. None if there is no area. */
export function sampleSurface(surface: Surface, count: number, areas = areasOf(surface)): Samples {
  const { positions, indices } = surface;
  let area = 0;
  for (let triangle = 0; triangle < areas.length; triangle++) area += areas[triangle];
  const total = area > 0 ? count : 0;
  const points = new Float32Array(3 * total);
  const triangles = new Uint32Array(total);
  for (let triangle = 0, sample = 0, covered = 0; sample < total; triangle++) {
    for (covered += areas[triangle]; sample < total && (sample + 0.5) * area <= covered * total; sample++) {
      const across = sample * STEP_S + 0.5;
      const along = sample * STEP_T + 0.5;
      const sum = across - Math.floor(across) + along - Math.floor(along);
      const s = Math.abs(across - Math.floor(across) - Math.floor(sum));
      const t = Math.abs(along - Math.floor(along) - Math.floor(sum));
      const a = 3 * indices[3 * triangle];
      const b = 3 * indices[3 * triangle + 1];
      const c = 3 * indices[3 * triangle + 2];
      for (let axis = 0; axis < 3; axis++) {
        points[3 * sample + axis] =
          (1 - s - t) * positions[a + axis] + s * positions[b + axis] + t * positions[c + axis];
      }
      triangles[sample] = triangle;
    }
  }
  return { points, triangles, area };
}

export function areasOf(surface: Surface): Float32Array {
  const areas = new Float32Array(surface.indices.length / 3);
  const normal = new Float64Array(3);
  for (let triangle = 0; triangle < areas.length; triangle++)
    areas[triangle] = areaVector(surface, triangle, normal) / 2;
  return areas;
}
