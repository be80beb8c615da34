import { HeightPlane } from '../height-plane.ts';
import type { Bins } from './bins.ts';
import { NOISE_SPAN } from './top-layer.ts';

/** A bin with this many points has a good height of its own, and needs its neighbours only for the slope. */
const TRUSTED = 6;
/** Points that are farther above or below each other than this times their distance are across a wall. */
const STEEPEST = 2;
const LEVELLING = 0.003;

/** The height and the values at a place among bins, by moving least squares that keep to one side of a wall. */
export class SurfaceFit {
  /** Set by `heightAt`: how much weight has a value, and then each of its parts. */
  readonly value: Float64Array;
  private readonly plane = new HeightPlane();

  /**
   * A slope may carry a height by `overshoot` beyond all the points round it. With `isOwnValue` a bin is a cell, whose
   * value is that of its own points if it has any.
   */
  constructor(
    private readonly bins: Bins,
    private readonly noise: number,
    private readonly overshoot: number,
    private readonly isOwnValue: boolean,
  ) {
    this.value = new Float64Array(bins.parts + 1);
  }

  /** There must be a point within `radius` bins. */
  heightAt(x: number, y: number, radius: number): number {
    const { plane, noise, value } = this;
    const { centroids, width, parts, isClass } = this.bins;
    const own = (y | 0) * width + (x | 0);
    const hasOwn = centroids[4 * own] > 0;
    const nearest = hasOwn ? own : this.nearestTo(x, y, own, radius);
    const nearX = centroids[4 * nearest + 1] - x;
    const nearY = centroids[4 * nearest + 2] - y;
    const nearZ = centroids[4 * nearest + 3];
    const blends = parts > 0 && !isClass && !(hasOwn && this.isOwnValue);
    for (let part = 0; parts > 0 && part <= parts; part++) value[part] = 0;
    if (parts > 0 && !blends) this.addValue(nearest, 1);
    const core = 0.4 * radius * radius;
    const step = NOISE_SPAN * noise;
    let lowest = 0;
    let highest = 0;
    let total = 0;
    let sumX = 0;
    let sumY = 0;
    let sumZ = 0;
    let sumXX = 0;
    let sumXY = 0;
    let sumYY = 0;
    let sumXZ = 0;
    let sumYZ = 0;
    for (let row = own - radius * width; row <= own + radius * width; row += width) {
      for (let bin = row - radius; bin <= row + radius; bin++) {
        const count = centroids[4 * bin];
        if (count === 0) continue;
        const dx = centroids[4 * bin + 1] - x;
        const dy = centroids[4 * bin + 2] - y;
        const dz = centroids[4 * bin + 3] - nearZ;
        const excess = Math.abs(dz) - step;
        const apart = (dx - nearX) * (dx - nearX) + (dy - nearY) * (dy - nearY);
        if (excess * Math.abs(excess) > STEEPEST * STEEPEST * apart) continue;
        // The sign of noise cannot be foreseen, so a branch here would cost as much as the whole fit.
        lowest = (lowest + dz - Math.abs(lowest - dz)) / 2;
        highest = (highest + dz + Math.abs(highest - dz)) / 2;
        const squared = dx * dx + dy * dy;
        const spare = (count | 0) - TRUSTED;
        const weight = (TRUSTED + (spare & (spare >> 31))) / (core + squared);
        total += weight;
        sumX += weight * dx;
        sumY += weight * dy;
        sumZ += weight * dz;
        sumXX += weight * dx * dx;
        sumXY += weight * dx * dy;
        sumYY += weight * dy * dy;
        sumXZ += weight * dx * dz;
        sumYZ += weight * dy * dz;
        if (blends) this.addValue(bin, 1 / ((0.05 + squared) * (0.05 + squared)));
      }
    }
    plane.weight = total;
    plane.x = sumX;
    plane.y = sumY;
    plane.z = sumZ;
    plane.xx = sumXX;
    plane.xy = sumXY;
    plane.yy = sumYY;
    plane.xz = sumXZ;
    plane.yz = sumYZ;
    plane.fit(LEVELLING);
    // What the plane misses of the bin's own points is kept as far as it cannot be noise, so ridges stay sharp.
    const missed = hasOwn ? -plane.heightAt(nearX, nearY) : 0;
    const trust = Math.min(centroids[4 * own] | 0, TRUSTED) / TRUSTED;
    const kept = Math.sign(missed) * Math.max(trust * trust * Math.abs(missed), Math.abs(missed) - 3 * noise);
    return nearZ + Math.max(lowest - this.overshoot, Math.min(highest + this.overshoot, plane.height + kept));
  }

  private addValue(bin: number, weight: number): void {
    const { value } = this;
    const { sums } = this.bins;
    for (let part = 0; part < value.length; part++) value[part] += weight * sums[value.length * bin + part];
  }

  private nearestTo(x: number, y: number, own: number, radius: number): number {
    const { centroids, width } = this.bins;
    let nearest = own;
    let least = Infinity;
    for (let row = own - radius * width; row <= own + radius * width; row += width) {
      for (let bin = row - radius; bin <= row + radius; bin++) {
        if (centroids[4 * bin] === 0) continue;
        const squared = (centroids[4 * bin + 1] - x) ** 2 + (centroids[4 * bin + 2] - y) ** 2;
        if (squared >= least) continue;
        least = squared;
        nearest = bin;
      }
    }
    return nearest;
  }
}
