// What ray tracing says of a hard scene's points, and how an answer compares with it.
import { add, cross, dot, normalize, scale, subtract, type Vec3 } from '../../compute/geometry/vector.ts';
import type { HardScene } from './hard-scenes.ts';

export const [OUTSIDE, HIDDEN, VISIBLE] = [0, 1, 2];
/** Added to a state that no shift of three spacings changes. */
export const CLEAR = 4;
const SHIFTS = 6;

/** For each camera, the state of every `stride`th point. The others count as outside. The lenses are pinholes. */
export function traceScene(scene: HardScene, stride = 1): Uint8Array[] {
  const { cameras, lenses } = scene.cameras;
  const states = cameras.map(() => new Uint8Array(scene.points.length));
  for (let index = 0; index < scene.points.length; index += stride) {
    const shape = scene.owners[index];
    const point = shape.surfaceAt?.(scene.truePoints[index]) ?? scene.truePoints[index];
    const normal = shape.normalAt(point);
    const u = scale(normalize(cross(normal, [0.48, 0.6, 0.64])), 3 * scene.spacings[index]);
    const v = cross(normal, u);
    const shifted = Array.from({ length: SHIFTS }, (_, at) => {
      const turn = (2 * Math.PI * at) / SHIFTS;
      return add(point, add(scale(u, Math.cos(turn)), scale(v, Math.sin(turn))));
    });
    // Off the surface too, for a hidden point. A visible one would always be hidden on one side.
    const lifted = [3, -3].map((height) => add(point, scale(normal, height * scene.spacings[index])));
    for (const [at, { centre, rotation, lens }] of cameras.entries()) {
      const { fx, fy, cx, cy, width, height } = lenses[lens];
      const stateOf = (place: Vec3): number => {
        const ray = subtract(place, centre);
        const depth = dot(rotation[2], ray);
        const [column, row] = [(fx * dot(rotation[0], ray)) / depth + cx, (fy * dot(rotation[1], ray)) / depth + cy];
        if (!(depth > 0 && column >= 0 && column < width && row >= 0 && row < height)) return OUTSIDE;
        return (scene.trace(centre, ray)?.distance ?? 1) < 1 - 1e-7 ? HIDDEN : VISIBLE;
      };
      const state = stateOf(point);
      if (state === OUTSIDE) continue;
      const isSame = (place: Vec3) => stateOf(place) === state;
      states[at][index] = state + ((state === VISIBLE || lifted.every(isSame)) && shifted.every(isSame) ? CLEAR : 0);
    }
  }
  return states;
}

/** The fractions of clearly hidden and of clearly visible point-views that were called seen; then the same of all. */
export function scoreScene(truth: Uint8Array[], seen: Uint8Array[], isCounted = (_point: number) => true) {
  const [all, called] = [new Float64Array(2 * CLEAR), new Float64Array(2 * CLEAR)];
  for (const [camera, states] of truth.entries()) {
    for (let point = 0; point < states.length; point++) {
      if (!isCounted(point)) continue;
      all[states[point]]++;
      called[states[point]] += seen[camera][point];
    }
  }
  const ofAll = (state: number) => (called[state] + called[state + CLEAR]) / (all[state] + all[state + CLEAR]);
  return {
    leaked: called[HIDDEN + CLEAR] / all[HIDDEN + CLEAR],
    found: called[VISIBLE + CLEAR] / all[VISIBLE + CLEAR],
    leakedOfAll: ofAll(HIDDEN),
    foundOfAll: ofAll(VISIBLE),
  };
}
