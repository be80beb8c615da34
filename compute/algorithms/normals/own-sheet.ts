import { mix32 } from '../../core/random.ts';
import type { LocalSurface } from './local-surface.ts';

const TRIALS = 24;
const LEAST_MEMBERS = 6;
/** Another sheet is one whose points scatter by less than this fraction of its distance. */
const SHEET_SCATTER = 0.25;

/**
 * Fits the surface that a point itself lies on, where its neighbours also lie across a crease, or on the other side of
 * a thin wall: the plane through the point that most of them agree with picks those that are fitted.
 */
export class OwnSheet {
  /** After a fit: how far off the neighbours that were left out form a second sheet, or zero if they form none. */
  thickness = 0.5;
  /** After a fit: the fraction of the neighbours' weight that is on the point's own sheet. */
  fraction = 0.5;
  private readonly weights: Float64Array;

  constructor(private readonly surface: LocalSurface) {
    this.weights = new Float64Array(surface.weights.length);
  }

  /** Refits the surface to the neighbours within `tolerance` of the point's own sheet. If there is none, to all of them. */
  fit(tolerance: number): boolean {
    const { surface, weights } = this;
    for (let i = 0; i < surface.count; i++) weights[i] = surface.weights[i];
    this.thickness = 0;
    let isFound = this.findPlane(tolerance);
    for (let round = 0; round < 2 && isFound; round++) isFound = this.keepWithin(tolerance) && surface.fit();
    if (isFound && Math.abs(surface.height) < tolerance && surface.breadth > 0.1) {
      this.measureOtherSheet();
      return true;
    }
    for (let i = 0; i < surface.count; i++) surface.weights[i] = weights[i];
    surface.fit();
    return false;
  }

  /** Leaves the neighbours' heights above the best plane as the surface's residuals. */
  private findPlane(tolerance: number): boolean {
    const { offsets, residuals, count, radius } = this.surface;
    const { weights } = this;
    const perSquare = 1 / (tolerance * tolerance);
    let best = 0;
    for (let trial = 0; trial < TRIALS; trial++) {
      const pick = mix32(trial + 1) >>> 0;
      const a = 3 * ((pick & 0xffff) % count);
      const b = 3 * ((pick >>> 16) % count);
      let nx = offsets[a + 1] * offsets[b + 2] - offsets[a + 2] * offsets[b + 1];
      let ny = offsets[a + 2] * offsets[b] - offsets[a] * offsets[b + 2];
      let nz = offsets[a] * offsets[b + 1] - offsets[a + 1] * offsets[b];
      const length = Math.sqrt(nx * nx + ny * ny + nz * nz);
      if (length < 0.05 * radius * radius) continue;
      nx /= length;
      ny /= length;
      nz /= length;
      let score = 0;
      for (let i = 0; i < count; i++) {
        const height = nx * offsets[3 * i] + ny * offsets[3 * i + 1] + nz * offsets[3 * i + 2];
        const fit = 1 - height * height * perSquare;
        score += weights[i] * (fit + Math.abs(fit));
      }
      if (score <= best) continue;
      best = score;
      for (let i = 0; i < count; i++)
        residuals[i] = nx * offsets[3 * i] + ny * offsets[3 * i + 1] + nz * offsets[3 * i + 2];
    }
    return best > 0;
  }

  private keepWithin(tolerance: number): boolean {
    const { surface, weights } = this;
    let members = 0;
    let kept = 0;
    let total = 0;
    for (let i = 0; i < surface.count; i++) {
      surface.weights[i] = Math.abs(surface.residuals[i]) < tolerance ? weights[i] : 0;
      members += +(surface.weights[i] > 0);
      kept += surface.weights[i];
      total += weights[i];
    }
    this.fraction = kept / total;
    return members >= LEAST_MEMBERS && this.fraction > 0.3;
  }

  private measureOtherSheet(): void {
    const { surface, weights } = this;
    let count = 0;
    let sum = 0;
    let squares = 0;
    for (let i = 0; i < surface.count; i++) {
      if (surface.weights[i] > 0 || weights[i] === 0) continue;
      count++;
      sum += surface.residuals[i];
      squares += surface.residuals[i] ** 2;
    }
    if (count < 4) return;
    const distance = Math.abs(sum / count);
    const scatter = Math.sqrt(Math.max(0, squares / count - distance * distance));
    if (Math.max(scatter, surface.roughness) < SHEET_SCATTER * distance) this.thickness = distance;
  }
}
