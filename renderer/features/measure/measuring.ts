import { create } from 'zustand';
import type { Report } from '../../../compute/geometry/report.ts';
import { cross, dot, length, subtract, type Vec3 } from '../../../compute/geometry/vector.ts';

export const POINT_NAMES = ['A', 'B', 'C'];

export const useMeasuring = create<{ isOn: boolean; points: Vec3[] }>(() => ({ isOn: false, points: [] }));

export function toggleMeasuring(): void {
  useMeasuring.setState(({ isOn }) => ({ isOn: !isOn, points: [] }));
}

/** A fourth point starts afresh. */
export function addMeasuredPoint(point: Vec3): void {
  useMeasuring.setState(({ points }) => ({
    points: points.length < POINT_NAMES.length ? [...points, point] : [point],
  }));
}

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
