import { Plane, Vector3 } from 'three';
import type { Bounds } from '../../compute/geometry/bounds.ts';
import type { ViewSettings } from './view-settings.ts';

export function placeOfSection(fraction: number, { min, max }: Bounds, axis: number): number {
  return min[axis] + fraction * (max[axis] - min[axis]);
}

export function fractionOfSection(place: number, { min, max }: Bounds, axis: number): number {
  return (place - min[axis]) / (max[axis] - min[axis]) || 0;
}

export function sectionPlanes({ sectionSides, sectionsAt, sectionThickness }: ViewSettings, bounds: Bounds): Plane[] {
  return sectionSides.flatMap((side, axis) => {
    const place = placeOfSection(sectionsAt[axis], bounds, axis);
    const faces = side === 0 ? [] : sectionThickness > 0 ? [side, -side] : [side];
    return faces.map((face) => new Plane(new Vector3().setComponent(axis, -face), face * place + sectionThickness / 2));
  });
}

/** The fractions that keep the planes where they are when the visible layers change. One left outside them is centred. */
export function sectionsKept(sectionsAt: number[], before: Bounds, after: Bounds): number[] {
  return sectionsAt
    .map((fraction, axis) => fractionOfSection(placeOfSection(fraction, before, axis), after, axis))
    .map((fraction) => (fraction >= 0 && fraction <= 1 ? fraction : 0.5));
}
