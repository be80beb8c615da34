// Clouds as photogrammetry and scanners give them, of shapes that can be ray traced exactly. Lengths are metres, z is up.
import { seededRandom } from '../../compute/core/random.ts';
import { lensOfParameters } from '../../compute/formats/colmap/lens-models.ts';
import { type CameraData, rotationLookingAt } from '../../compute/geometry/camera.ts';
import { add, dot, normalize, scale, subtract, type Vec3 } from '../../compute/geometry/vector.ts';
import { ball, type Hit, panel, type Shape, tracerOf, tube } from './traced-shapes.ts';

export interface SceneOptions {
  /** The root of the area that each point has. */
  spacing?: number;
  /** The standard deviation along each axis, as a fraction of the spacing. */
  noise?: number;
  seed?: number;
}

export interface HardScene {
  shapes: Shape[];
  /** Where each point was before the noise. */
  truePoints: Vec3[];
  points: Vec3[];
  /** The shape that each point is on. */
  owners: Shape[];
  /** The spacing around each point. */
  spacings: number[];
  cameras: CameraData;
  /** The first surface on a ray, at a distance in lengths of `direction`. */
  trace(eye: Vec3, direction: Vec3): Hit | undefined;
}

const SIDE = 40;
const LENS = lensOfParameters(800, 600, { f: 700, cx: 400, cy: 300 });

function camerasOf(shots: [Vec3, Vec3][], lens = LENS): CameraData {
  const cameras = shots.map(([centre, aim], index) => {
    const up: Vec3 = Math.abs(normalize(subtract(aim, centre))[2]) > 0.95 ? [0, 1, 0] : [0, 0, 1];
    return { name: `${index}.png`, lens: 0, centre, rotation: rotationLookingAt(centre, aim, up) };
  });
  return { kind: 'cameras', lenses: [lens], cameras };
}

/** Five by four photos taken straight down. */
export const NADIR = camerasOf(
  Array.from({ length: 20 }, (_, index) => {
    const [x, y] = [0.7 + 9.6 * (index % 5), 1.3 + 12.4 * Math.floor(index / 5)];
    return [
      [x, y, 45],
      [x, y, 0],
    ];
  }),
);

/** One photo straight down, four slanted, and one from the street. */
export const OBLIQUE = camerasOf([
  [
    [21, 18.5, 55],
    [21, 18.5, 0],
  ],
  ...[0.4, 1.9, 3.3, 5].map((turn, index): [Vec3, Vec3] => [
    [20 + 45 * Math.cos(turn), 20 + 45 * Math.sin(turn), 20 + 9 * index],
    [20, 20, 0],
  ]),
  [
    [19.3, -14, 3],
    [21, 20, 4],
  ],
]);

function ground(): Shape {
  return panel('ground', [0, 0, 0], [SIDE, 0, 0], [0, SIDE, 0]);
}

/** A box whose flat roof overhangs its walls by `eaves`. It has no points indoors, nor does the ground under it. */
function house(x: number, y: number, [width, depth, height]: Vec3, turn: number, eaves: number): Shape[] {
  const [along, across]: Vec3[] = [
    [Math.cos(turn), Math.sin(turn), 0],
    [-Math.sin(turn), Math.cos(turn), 0],
  ];
  const at = (u: number, v: number, z: number) => add([x, y, z], add(scale(along, u), scale(across, v)));
  const [a, b, up]: Vec3[] = [scale(along, width), scale(across, depth), [0, 0, height]];
  const corner = at(-width / 2, -depth / 2, 0);
  const [roofA, roofB] = [scale(along, width + 2 * eaves), scale(across, depth + 2 * eaves)];
  return [
    ...[corner, add(corner, b)].map((foot) => panel('wall', foot, a, up)),
    ...[corner, add(corner, a)].map((foot) => panel('wall', foot, b, up)),
    panel('roof', at(-width / 2 - eaves, -depth / 2 - eaves, height), roofA, roofB),
  ];
}

function fourHouses(eaves: number): Shape[] {
  return [
    ...house(10, 10, [10, 8, 6], 0, eaves),
    ...house(29, 11, [9, 9, 9], 0.5, eaves),
    ...house(11, 30, [11, 7, 5], 1.9, eaves),
    ...house(30, 29, [8, 10, 7], 0, eaves),
  ];
}

function normalOf(random: () => number) {
  return () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** Samples shapes at random. `densityAt` is at most 1, and thins the points. */
function sampled(
  shapes: Shape[],
  cameras: CameraData,
  { spacing = 0.2, noise = 0, seed = 1 }: SceneOptions,
  densityAt = (_: Vec3) => 1,
): HardScene {
  const random = seededRandom(seed);
  const normal = normalOf(random);
  const scene = emptyScene(shapes, cameras);
  // A level ray from indoors passes through walls an odd number of times.
  const walls = tracerOf(shapes.filter(({ part }) => part === 'wall'));
  const isIndoors = (point: Vec3): boolean => {
    const hit = walls(add(point, [0, 0, 0.01]), [0.8, 0.6, 0]);
    return hit !== undefined && !isIndoors(add(point, scale([0.8, 0.6, 0], hit.distance + 1e-9)));
  };
  for (const shape of shapes) {
    for (let left = Math.max(shape.area / spacing ** 2, (shape.length ?? 0) / spacing); left > 0; left--) {
      const point = shape.sample(random);
      if (random() > densityAt(point) || (shape.part === 'ground' && isIndoors(point))) continue;
      const local = spacing / Math.sqrt(densityAt(point));
      scene.truePoints.push(point);
      scene.points.push(add(point, scale([normal(), normal(), normal()], noise * local)));
      scene.owners.push(shape);
      scene.spacings.push(local);
    }
  }
  return scene;
}

function emptyScene(shapes: Shape[], cameras: CameraData): HardScene {
  return { shapes, truePoints: [], points: [], owners: [], spacings: [], cameras, trace: tracerOf(shapes) };
}

/** Four houses whose roofs overhang their walls by 0.6 m, under 20 photos taken straight down. */
export function housesWithEaves(options: SceneOptions = {}): HardScene {
  return sampled([ground(), ...fourHouses(0.6)], NADIR, options);
}

/** Two boxes and two round tanks. */
export function boxesAndTanks(options: SceneOptions = {}): HardScene {
  const tank = (x: number, y: number, radius: number, height: number) =>
    tube('wall', [x, y, 0], [x, y, height], radius, 'roof');
  const boxes = [...house(10, 10, [10, 8, 6], 0, 0), ...house(30, 29, [8, 10, 9], 0.7, 0)];
  return sampled([ground(), ...boxes, ...tank(29, 11, 4.5, 8), ...tank(11, 30, 2, 10)], OBLIQUE, options);
}

/** Houses whose points are ten times as dense in the west as in the east, with a step and a ramp between. */
export function unevenDensity(options: SceneOptions = {}): HardScene {
  const densityAt = ([x, y]: Vec3) => (y < 20 ? (x < 11 ? 1 : 0.1) : 10 ** (-x / SIDE));
  return sampled([ground(), ...fourHouses(0.3)], OBLIQUE, { spacing: 0.12, ...options }, densityAt);
}

/** Poles 30 cm thick, which carry three wires past a house. */
export function polesAndWires(options: SceneOptions = {}): HardScene {
  const poles = [4, 20, 36].flatMap((x) => tube('pole', [x, 16, 0], [x, 16, 9], 0.15));
  const wires = [0, 1, 2].flatMap((wire) => tube('wire', [4, 14.5 + 1.5 * wire, 9], [36, 14.5 + 1.5 * wire, 9], 0.01));
  return sampled([ground(), ...house(20, 29, [12, 8, 6], 0.2, 0), ...poles, ...wires], OBLIQUE, options);
}

/** Trees whose crowns are opaque balls. Their points lie up to `depth` under the ball's surface, as leaves do. */
export function trees(options: SceneOptions = {}, depth = 0.8): HardScene {
  const crowns = [10, 20, 30].flatMap((x, index) => [
    ball('foliage', [x, 12 + index, 6], 3 + 0.5 * index, depth),
    ball('foliage', [x + 1, 28, 5], 2.5, depth),
  ]);
  return sampled([ground(), ...crowns], OBLIQUE, options);
}

/** One station of a laser scanner on open ground, with a shed. Its rings lie ever farther apart. */
export function terrestrialScan({ noise = 0, seed = 1 }: SceneOptions = {}): HardScene {
  const scene = emptyScene([ground(), ...house(29, 27, [6, 5, 3], 0.4, 0)], OBLIQUE);
  const [station, step, normal]: [Vec3, number, () => number] = [[17, 16, 1.6], 0.01, normalOf(seededRandom(seed))];
  for (let rise = -0.9; rise < 0.2; rise += step) {
    for (let turn = 0; turn < 2 * Math.PI; turn += step) {
      const direction: Vec3 = [Math.cos(rise) * Math.cos(turn), Math.cos(rise) * Math.sin(turn), Math.sin(rise)];
      const hit = scene.trace(station, direction);
      if (!hit) continue;
      scene.truePoints.push(add(station, scale(direction, hit.distance)));
      scene.points.push(add(station, scale(direction, hit.distance * (1 + noise * step * normal()))));
      scene.owners.push(hit.shape);
      const cosine = Math.abs(dot(direction, hit.shape.normalAt(add(station, scale(direction, hit.distance)))));
      scene.spacings.push(step * hit.distance * Math.sqrt(Math.cos(rise) / cosine));
    }
  }
  const fromStation = [0, 1, 2, 3].map((side): [Vec3, Vec3] => [
    add(station, [0, 0, 0.1]),
    add(station, [Math.cos((side * Math.PI) / 2), Math.sin((side * Math.PI) / 2), -0.2]),
  ]);
  const behindShed: [Vec3, Vec3] = [[34, 31, 3.5], station];
  const cameras = [...camerasOf([...fromStation, behindShed]).cameras, ...OBLIQUE.cameras.slice(0, 2)];
  // The shed's far walls and its roof have no points, so nothing can know of them.
  const shapes = [...new Set(scene.owners)];
  return {
    ...scene,
    shapes,
    trace: tracerOf(shapes),
    cameras: { ...OBLIQUE, cameras: cameras.map((camera, at) => ({ ...camera, name: `${at}.png` })) },
  };
}

export const HARD_SCENES: [string, (options: SceneOptions) => HardScene][] = [
  ['houses with eaves, from straight above', housesWithEaves],
  ['boxes and round tanks', boxesAndTanks],
  ['a density that varies tenfold', unevenDensity],
  ['poles and wires', polesAndWires],
  ['trees', trees],
  ['a terrestrial scan of open ground', terrestrialScan],
];
