import type { Figures, Report } from '../../../compute/geometry/report.ts';
import { cross, dot, length, subtract, type Vec3 } from '../../../compute/geometry/vector.ts';

export const POINT_NAMES = ['A', 'B', 'C'];

export const FIGURES: Figures = {
  a: 'position',
  b: 'position',
  c: 'position',
  distance: 'length',
  offset: 'position',
  onward: 'length',
};

export function measurementsOf([a, b, c]: Vec3[]): Report {
  const facts: Report = {};
  if (a) facts.a = a;
  if (b) Object.assign(facts, { b, distance: length(subtract(b, a)), offset: subtract(b, a) });
  if (c) {
    const [toA, toC] = [subtract(a, b), subtract(c, b)];
    const degrees = (Math.atan2(length(cross(toA, toC)), dot(toA, toC)) * 180) / Math.PI;
    Object.assign(facts, { c, onward: length(toC), angle: `${degrees.toFixed(2)}° at B` });
  }
  return facts;
}
