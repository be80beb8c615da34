import { areaVector } from '../../geometry/distance/closest-point.ts';
import { scale, subtract, vectorAt } from '../../geometry/vector.ts';
import { areOpposed, type Chords, evenly, pointAlong } from './chords.ts';

const SAMPLES = 4000;
/** Less of the surface than this is a detail, or a scan's noise. */
const LEAST_FRACTION = 0.01;

/**
 * The thickness of the thinnest wall, or the width of the narrowest gap, that lies from `least` to `most` and has a
 * hundredth of the surface or more. It casts two rays along the normal from each of a few thousand points; `sides`
 * leaves out the gaps if it has only 1.
 */
export function thinnestWall(
  chords: Chords,
  least: number,
  most: number,
  sides: (1 | -1)[] = [1, -1],
): { thickness?: number; area: number } {
  const { positions, indices } = chords.surface;
  const doubled = new Float64Array(3);
  let area = 0;
  for (let triangle = 0; 3 * triangle < indices.length; triangle++)
    area += areaVector(chords.surface, triangle, doubled) / 2;

  const found: number[] = [];
  for (let triangle = 0, index = 0, passed = 0; 3 * triangle < indices.length; triangle++) {
    passed += areaVector(chords.surface, triangle, doubled) / 2;
    for (; (index + 0.5) * area < passed * SAMPLES; index++) {
      const [a, b, c] = [0, 1, 2].map((corner) => vectorAt(positions, indices[3 * triangle + corner]));
      const [root, fraction] = [Math.sqrt(evenly(index, 0)), evenly(index, 1)];
      const point = pointAlong(pointAlong(a, subtract(b, a), root), subtract(c, b), root * fraction);
      const normal = chords.normalOf(triangle);
      for (const side of sides) {
        const chord = chords.from(point, scale(normal, -side), most, side);
        if (!chord || chord.length < least || chord.length > most) continue;
        if (areOpposed(normal, chords.normalOf(chord.triangle)) && chords.isExposed(point, normal))
          found.push(chord.length);
      }
    }
  }
  return { thickness: found.sort((a, b) => a - b)[Math.floor(LEAST_FRACTION * SAMPLES)], area };
}
