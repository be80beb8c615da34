import { seededRandom } from '../../compute/core/random.ts';
import { type CameraData, rotationLookingAt } from '../../compute/geometry/camera.ts';
import type { Lens } from '../../compute/geometry/lens.ts';
import { add, cross, dot, length, normalize, scale, subtract, type Vec3 } from '../../compute/geometry/vector.ts';
import { referencePixel } from './reference-views.ts';

/** A parallelogram, or the triangle that is half of it. */
export interface Panel {
  corner: Vec3;
  a: Vec3;
  b: Vec3;
  isTriangle?: boolean;
}

export type Sampling = 'random' | 'jittered' | 'cell centres' | 'grid with edges';

export const TOWN_SIDE = 60;

/** Nine houses, some turned and some with pitched roofs, and the places that they cover. */
export function houses(): { panels: Panel[]; covers: (point: Vec3) => boolean } {
  const random = seededRandom(5);
  const panels: Panel[] = [];
  const floors: Panel[] = [];
  for (let lot = 0; lot < 9; lot++) {
    const turn = lot % 2 === 0 ? 0 : 3 * random();
    const a = scale([Math.cos(turn), Math.sin(turn), 0], 8 + 4 * random());
    const b = scale([-Math.sin(turn), Math.cos(turn), 0], 7 + 3 * random());
    const up: Vec3 = [0, 0, 5 + 9 * random()];
    const corner = subtract([10 + 20 * (lot % 3), 10 + 20 * Math.floor(lot / 3), 0], scale(add(a, b), 0.5));
    floors.push({ corner, a, b });
    panels.push({ corner, a, b: up }, { corner: add(corner, b), a, b: up });
    panels.push({ corner, a: b, b: up }, { corner: add(corner, a), a: b, b: up });
    const eaves = add(corner, up);
    if (lot % 3 === 0) {
      panels.push({ corner: eaves, a, b });
      continue;
    }
    const slope = add(scale(b, 0.5), [0, 0, 1.5 + 2 * random()]);
    panels.push({ corner: eaves, a, b: slope }, { corner: add(eaves, b), a, b: subtract(slope, b) });
    for (const end of [eaves, add(eaves, a)]) panels.push({ corner: end, a: b, b: slope, isTriangle: true });
  }
  const covers = (point: Vec3) =>
    floors.some(({ corner, a, b }) =>
      [a, b].every((side) => Math.abs(dot(subtract(point, corner), side) / dot(side, side) - 0.5) < 0.5 + 1e-9),
    );
  return { panels, covers };
}

export const GROUND: Panel = { corner: [0, 0, 0], a: [TOWN_SIDE, 0, 0], b: [0, TOWN_SIDE, 0] };

export function samplePanel(
  { corner, a, b, isTriangle }: Panel,
  spacing: number,
  sampling: Sampling,
  random: () => number,
) {
  const [columns, rows] = [length(a), length(cross(a, b)) / length(a)].map((side) => Math.round(side / spacing));
  const edges = Number(sampling === 'grid with edges');
  const shareOf = (index: number, count: number) =>
    sampling === 'random' ? random() : (index + (sampling === 'jittered' ? random() : 0.5 - edges / 2)) / count;
  const points: Vec3[] = [];
  for (let row = 0; row < rows + edges; row++) {
    for (let column = 0; column < columns + edges; column++) {
      const [s, t] = [shareOf(column, columns), shareOf(row, rows)];
      if (!isTriangle || s + t <= 1) points.push(add(corner, add(scale(a, s), scale(b, t))));
    }
  }
  return points;
}

export function sampleTown(groundSpacing: number, houseSpacing: number, sampling: Sampling) {
  const random = seededRandom(6);
  const { panels, covers } = houses();
  const ground = samplePanel(GROUND, groundSpacing, sampling, random).filter((point) => !covers(point));
  return {
    panels,
    points: [...ground, ...panels.flatMap((panel) => samplePanel(panel, houseSpacing, sampling, random))],
  };
}

/** From above, from the side and from a street. */
export function townCameras(lens: Lens): CameraData {
  const shots: [Vec3, Vec3][] = [
    [
      [29, 31, 70],
      [30, 30, 0],
    ],
    [
      [14, 43, 45],
      [17, 40, 0],
    ],
    [
      [-12, -18, 40],
      [28, 26, 0],
    ],
    [
      [78, 35, 28],
      [30, 28, 0],
    ],
    [
      [20.3, -9, 2],
      [22, 30, 5],
    ],
  ];
  const cameras = shots.map(([centre, aim], index) => ({
    name: `${index}.png`,
    lens: 0,
    centre,
    rotation: rotationLookingAt(centre, aim, index < 2 ? [0, 1, 0] : [0, 0, 1]),
  }));
  return { kind: 'cameras', lenses: [lens], cameras };
}

export const [OUTSIDE, HIDDEN, VISIBLE] = [0, 1, 2];

/** Whether the line from `eye` to a point passes through a panel before it ends. */
export function tracerFrom(eye: Vec3, panels: Panel[]) {
  const planes = panels.map(({ corner, a, b, isTriangle }) => {
    const normal = normalize(cross(a, b));
    const [toS, toT] = [cross(b, normal), cross(normal, a)].map((axis) => scale(axis, 1 / length(cross(a, b))));
    const from = subtract(eye, corner);
    return { normal, toS, toT, isTriangle, height: -dot(normal, from), s0: dot(toS, from), t0: dot(toT, from) };
  });
  return (point: Vec3) => {
    const step = subtract(point, eye);
    for (const { normal, toS, toT, isTriangle, height, s0, t0 } of planes) {
      const share = height / dot(normal, step);
      if (!(share > 0 && share < 1 - 1e-7)) continue;
      const s = s0 + share * dot(toS, step);
      const t = t0 + share * dot(toT, step);
      if (s >= 0 && t >= 0 && (isTriangle ? s + t <= 1 : s <= 1 && t <= 1)) return true;
    }
    return false;
  };
}

/** For each camera, the state of each point. Rays past `maxRadius` are outside the field of view. */
export function traceTruth(points: Vec3[], panels: Panel[], { cameras, lenses }: CameraData, maxRadius: number) {
  return cameras.map((camera) => {
    const isBlocked = tracerFrom(camera.centre, panels);
    return new Uint8Array(points.length).map((_, index) => {
      if (!referencePixel(points[index], camera, lenses[camera.lens], maxRadius)) return OUTSIDE;
      return isBlocked(points[index]) ? HIDDEN : VISIBLE;
    });
  });
}

/** The shares of hidden and of visible point-views that were called seen, and the count of those outside the photo. */
export function score(truth: Uint8Array[], seen: ArrayLike<number>[]) {
  const [all, called] = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  for (const [camera, states] of truth.entries()) {
    for (let point = 0; point < states.length; point++) {
      all[states[point]]++;
      called[states[point]] += seen[camera][point];
    }
  }
  return { leaked: called[HIDDEN] / all[HIDDEN], found: called[VISIBLE] / all[VISIBLE], outside: called[OUTSIDE] };
}
