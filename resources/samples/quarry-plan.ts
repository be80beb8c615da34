import { add, type Vec3 } from '../../compute/geometry/vector.ts';

/** The yard's south-west corner, UTM-sized. */
export const CORNER: Vec3 = [500_000, 4_500_000, 100];
export const PILE = { x: 38, y: 30, radius: 14, height: 6 };

/** A ring of corners on the ground round the pile. */
export const PILE_OUTLINE = Array.from({ length: 8 }, (_, corner) => {
  const [x, y] = [Math.cos, Math.sin].map((wave, axis) =>
    Math.round([PILE.x, PILE.y][axis] + 1.25 * PILE.radius * wave((Math.PI * corner) / 4)),
  );
  return add(CORNER, [x, y, Number(groundAt(x, y).toFixed(2))]);
}).flat();

export function groundAt(x: number, y: number): number {
  return 0.03 * x + 0.05 * y + 2.5 * Math.exp(-((x - 88) ** 2 + (y - 14) ** 2) / 200);
}
