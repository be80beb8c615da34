import type { Job } from '../../compute/core/job.ts';
import { seededRandom } from '../../compute/core/random.ts';
import { COLOR } from '../../compute/geometry/attribute.ts';
import { type Camera, type CameraData, rotationLookingAt } from '../../compute/geometry/camera.ts';
import { buildCloud } from '../../compute/geometry/cloud/build-cloud.ts';
import type { CloudData } from '../../compute/geometry/cloud/cloud.ts';
import type { RecordLayout, Records } from '../../compute/geometry/records.ts';
import { add, type Vec3 } from '../../compute/geometry/vector.ts';

/** The town's south-west corner: UTM-sized, so that precision matters. */
const CORNER: Vec3 = [500_000, 4_500_000, 100];
const LOT_SIDE = 24;
const ROAD_WIDTH = 4;
const BATCH_POINTS = 65_536;

const LAYOUT: RecordLayout = {
  stride: 16,
  coordinates: {
    name: 'position',
    type: 'int32',
    components: 3,
    offsets: [0, 4, 8],
    scaling: { scale: [0.001, 0.001, 0.001], offset: CORNER },
  },
  fields: [
    { name: COLOR, type: 'uint8', components: 3, offsets: [12, 13, 14] },
    { name: 'classification', type: 'uint8', components: 1, offsets: [15] },
  ],
};

/** Red, green, blue and the LAS class. */
type Material = [number, number, number, number];
const GRASS: Material = [112, 146, 84, 2];
const ROAD: Material = [120, 120, 124, 11];
const LEAVES: Material = [62, 112, 58, 5];
const WALL: Material = [226, 214, 190, 6];
const ROOF: Material = [176, 88, 66, 6];

interface Lot {
  x: number;
  y: number;
  halfWidth: number;
  halfDepth: number;
  eaves: number;
}

function groundHeight(x: number, y: number): number {
  return 2 * Math.sin(x / 31) + 1.5 * Math.cos(y / 23);
}

/** A random point on a lot's house, tree or ground, relative to the town's corner. */
function pointOn(lot: Lot, random: () => number): [Vec3, Material] {
  const [houseX, houseY] = [lot.x + 13, lot.y + 13];
  const roofAt = (dy: number): number =>
    groundHeight(houseX, houseY) + lot.eaves + 0.6 * (lot.halfDepth - Math.abs(dy));
  const part = random();
  if (part < 0.07) {
    const [rise, angle] = [2 * random() - 1, 2 * Math.PI * random()];
    const reach = (2.2 + 0.4 * random()) * Math.sqrt(1 - rise * rise);
    return [
      [
        lot.x + 6 + reach * Math.cos(angle),
        lot.y + 21 + reach * Math.sin(angle),
        groundHeight(lot.x + 6, lot.y + 21) + 4 + 3 * rise,
      ],
      LEAVES,
    ];
  }
  if (part < 0.4) {
    const [along, side] = [2 * random() - 1, Math.sign(random() - 0.5)];
    const [dx, dy] =
      random() < 0.5 ? [along * lot.halfWidth, side * lot.halfDepth] : [side * lot.halfWidth, along * lot.halfDepth];
    const foot = groundHeight(houseX + dx, houseY + dy);
    return [[houseX + dx, houseY + dy, foot + random() * (roofAt(dy) - foot)], WALL];
  }
  const [x, y] = [lot.x + LOT_SIDE * random(), lot.y + LOT_SIDE * random()];
  if (Math.abs(x - houseX) < lot.halfWidth && Math.abs(y - houseY) < lot.halfDepth)
    return [[x, y, roofAt(y - houseY)], ROOF];
  return [[x, y, groundHeight(x, y)], Math.min(x - lot.x, y - lot.y) < ROAD_WIDTH ? ROAD : GRASS];
}

/** A town of `lots` x `lots` houses. Its points come in no spatial order, which is the hardest case to index. */
export function buildTown(job: Job, { points, lots }: { points: number; lots: number }): Promise<CloudData> {
  const random = seededRandom(1);
  const town = Array.from(
    { length: lots * lots },
    (_, index): Lot => ({
      x: LOT_SIDE * (index % lots),
      y: LOT_SIDE * Math.floor(index / lots),
      halfWidth: 4 + 3 * random(),
      halfDepth: 3 + 2 * random(),
      eaves: 4 + 12 * random() ** 2,
    }),
  );

  async function* batches(): AsyncGenerator<Records> {
    const view = new DataView(new ArrayBuffer(BATCH_POINTS * LAYOUT.stride));
    for (let first = 0; first < points; first += BATCH_POINTS) {
      await job.advance('Generating', first / points);
      const count = Math.min(BATCH_POINTS, points - first);
      for (let at = 0; at < count * LAYOUT.stride; at += LAYOUT.stride) {
        const [position, material] = pointOn(town[Math.floor(random() * town.length)], random);
        const shade = 0.88 + 0.12 * random();
        for (let c = 0; c < 3; c++) {
          view.setInt32(at + 4 * c, Math.round(1000 * position[c]), true);
          view.setUint8(at + 12 + c, material[c] * shade);
        }
        view.setUint8(at + 15, material[3]);
      }
      yield { bytes: new Uint8Array(view.buffer), count };
    }
  }
  return buildCloud(job, LAYOUT, batches());
}

export interface FlightPlan {
  lots: number;
  columns: number;
  rows: number;
  /** The photos' size in pixels. */
  width: number;
  height: number;
  /** The fraction of the town that a photo covers. By default neighbouring photos overlap by about half. */
  fraction?: number;
}

/** Back-and-forth strips of nearly vertical photos, through a lens with radial and tangential distortion. */
export function flightOver({ lots, columns, rows, width, height, fraction }: FlightPlan): CameraData {
  const random = seededRandom(2);
  const side = lots * LOT_SIDE;
  const focal = 0.7 * width;
  const altitude = fraction
    ? side * focal * Math.sqrt(fraction / (width * height))
    : Math.max(50, (1.6 * side) / columns);
  const cameras = Array.from({ length: columns * rows }, (_, index): Camera => {
    const row = Math.floor(index / columns);
    const heading = row % 2 === 0 ? 1 : -1;
    const column = heading > 0 ? index % columns : columns - 1 - (index % columns);
    const centre = add(CORNER, [((column + 0.5) * side) / columns, ((row + 0.5) * side) / rows, altitude + random()]);
    const aim = add(centre, [0.2 * (random() - 0.5), 0.2 * (random() - 0.5), -1]);
    return {
      name: `photo_${String(index + 1).padStart(4, '0')}.jpg`,
      lens: 0,
      centre,
      rotation: rotationLookingAt(centre, aim, [0, heading, 0]),
    };
  });
  return {
    kind: 'cameras',
    cameras,
    lenses: [
      {
        width,
        height,
        fx: focal,
        fy: focal,
        cx: 0.502 * width,
        cy: 0.497 * height,
        radial: [-0.08, 0.02, 0],
        rational: [0, 0, 0],
        tangential: [0.001, -0.0005],
      },
    ],
  };
}
