import { length, subtract } from '../../geometry/vector.ts';
import type { Bearing, Stage } from './stage.ts';

const SAMPLES_PER_TURN = 48;
const FLOOR_SAMPLES = 8;

export async function orbit(stage: Stage, elevation: number, count: number): Promise<Bearing[]> {
  const course = (fraction: number): Bearing => ({ azimuth: 2 * Math.PI * fraction, elevation });
  return (await evenlyAlong(stage, course, 1, count + 1)).slice(0, count);
}

/** From the lowest elevation that is clear of the floor all round, to the highest that is allowed. */
export async function spiral(stage: Stage, turns: number, count: number): Promise<Bearing[]> {
  const { minElevation, maxElevation } = stage.limits;
  const bottom = await stage.aboveFloor(
    Array.from({ length: FLOOR_SAMPLES }, (_, at) => ({
      azimuth: (2 * Math.PI * at) / FLOOR_SAMPLES,
      elevation: minElevation,
    })),
  );
  const lowest = Math.max(...bottom.map((view) => view?.elevation ?? minElevation));
  const course = (fraction: number): Bearing => ({
    azimuth: 2 * Math.PI * turns * fraction,
    elevation: lowest + fraction * (maxElevation - lowest),
  });
  return evenlyAlong(stage, course, turns, count);
}

/** Bearings that are equal distances apart on the surface, from one end of a course to the other. */
async function evenlyAlong(
  stage: Stage,
  course: (fraction: number) => Bearing,
  turns: number,
  count: number,
): Promise<Bearing[]> {
  const steps = Math.ceil(SAMPLES_PER_TURN * Math.max(1, turns));
  const samples = await stage.aboveFloor(Array.from({ length: steps + 1 }, (_, step) => course(step / steps)));
  const travelled = [0];
  for (let step = 0; step < steps; step++) {
    const [from, to] = [samples[step], samples[step + 1]];
    travelled.push(travelled[step] + (from && to ? length(subtract(to.position, from.position)) : 0));
  }
  const bearings = Array.from({ length: count }, (_, view) => {
    const goal = travelled[steps] * (view / Math.max(1, count - 1));
    const step = Math.max(0, travelled.findIndex((distance) => distance >= goal && distance > 0) - 1);
    return course((step + ((goal - travelled[step]) / (travelled[step + 1] - travelled[step]) || 0)) / steps);
  });
  return (await stage.aboveFloor(bearings)).map((view, at) => view ?? bearings[at]);
}
