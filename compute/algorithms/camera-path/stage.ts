import type { UpAxis } from '../../geometry/frame.ts';
import { add, length, scale, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import type { AngleGap } from '../isoptic/level.ts';
import { outermostCrossings } from '../isoptic/rays.ts';

const STRIDES_TO_REACH = 40;
const RAISING_ROUNDS = 8;
/** Of the search radius. Planning keeps this far above the floor, since it may look at a reduced copy of the mesh. */
const FLOOR_MARGIN = 0.003;

/** A direction from the target, in radians. */
export interface Bearing {
  azimuth: number;
  elevation: number;
}

export interface CameraStation extends Bearing {
  /** Relative to the mesh's origin. */
  position: Vec3;
  /** A limit on the distance, or a jump in the solid angle, keeps it off the surface. */
  isOffSurface: boolean;
}

/** Heights and places are relative to the mesh's origin. */
export interface PathLimits {
  target: Vec3;
  up: UpAxis;
  floor: number;
  minElevation: number;
  maxElevation: number;
  minDistance: number;
  maxDistance: number;
}

export function directionOf({ azimuth, elevation }: Bearing, up: UpAxis): Vec3 {
  const [east, north] = [Math.cos(elevation) * Math.cos(azimuth), Math.cos(elevation) * Math.sin(azimuth)];
  return up === 'z' ? [east, north, Math.sin(elevation)] : [north, Math.sin(elevation), east];
}

/** The places on an isoptic surface where a camera may stand. */
export class Stage {
  constructor(
    private readonly level: AngleGap,
    readonly limits: PathLimits,
  ) {}

  /** Undefined for a bearing along which the object never fills the angle. */
  async viewpoints(bearings: readonly Bearing[]): Promise<(CameraStation | undefined)[]> {
    const { level } = this;
    const { target, up, minDistance, maxDistance } = this.limits;
    const directions = Float64Array.from(bearings.flatMap((bearing) => directionOf(bearing, up)));
    const { points, isFound } = await outermostCrossings(level, target, directions, level.reach / STRIDES_TO_REACH);
    return bearings.map(({ azimuth, elevation }, ray) => {
      const onSurface = vectorAt(points, ray);
      const distance = length(subtract(onSurface, target));
      if (!(distance > 0)) return undefined;
      const allowed = Math.min(maxDistance, Math.max(minDistance, distance));
      const position = allowed === distance ? onSurface : add(target, scale(vectorAt(directions, ray), allowed));
      return { azimuth, elevation, position, isOffSurface: allowed !== distance || !isFound[ray] };
    });
  }

  /** How far a view is above the floor. */
  clearance({ position }: CameraStation): number {
    return position[this.limits.up === 'z' ? 2 : 1] - this.limits.floor;
  }

  isClear(view: CameraStation | undefined): boolean {
    return view !== undefined && this.clearance(view) >= FLOOR_MARGIN * this.level.reach;
  }

  /** Like `viewpoints`, but one that is below the floor rises until it is not. Undefined if it cannot. */
  async aboveFloor(bearings: readonly Bearing[]): Promise<(CameraStation | undefined)[]> {
    const views = await this.viewpoints(bearings);
    let rising = views.flatMap((view, index) =>
      view && !this.isClear(view) ? [{ index, low: view.elevation, high: this.limits.maxElevation }] : [],
    );
    for (const { index } of rising) views[index] = undefined;
    for (let round = 0; round <= RAISING_ROUNDS && rising.length > 0; round++) {
      const tries = rising.map(({ index, low, high }) => ({
        azimuth: bearings[index].azimuth,
        elevation: round === 0 ? high : (low + high) / 2,
      }));
      for (const [at, view] of (await this.viewpoints(tries)).entries()) {
        const isClear = this.isClear(view);
        if (isClear) views[rising[at].index] = view;
        rising[at][isClear ? 'high' : 'low'] = tries[at].elevation;
      }
      rising = rising.filter(({ index }) => views[index]);
    }
    return views;
  }
}
