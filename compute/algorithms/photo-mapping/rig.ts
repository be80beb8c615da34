import { UsageError } from '../../core/errors.ts';
import { type CameraData, type Rotation, toWorld } from '../../geometry/camera.ts';
import { type Lens, MAX_IMAGE_SIDE } from '../../geometry/lens.ts';
import { add, type Vec3 } from '../../geometry/vector.ts';

/** Turns a direction about x, then y, then z, by the right-hand rule. */
function turn(direction: Vec3, degrees: Vec3): Vec3 {
  const turned: Vec3 = [...direction];
  for (const [axis, angle] of degrees.entries()) {
    const [a, b] = [(axis + 1) % 3, (axis + 2) % 3];
    const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
    [turned[a], turned[b]] = [cos * turned[a] - sin * turned[b], sin * turned[a] + cos * turned[b]];
  }
  return turned;
}

function lensOf([width, height, f, cx = width / 2, cy = height / 2, k1 = 0, k2 = 0, p1 = 0, p2 = 0]: number[]): Lens {
  if (![width, height].every((side) => Number.isInteger(side) && side > 0 && side <= MAX_IMAGE_SIDE) || f <= 0)
    throw new UsageError("the rig's lens needs a width and a height in whole pixels, and a focal length above 0");
  return { width, height, fx: f, fy: f, cx, cy, radial: [k1, k2, 0], rational: [0, 0, 0], tangential: [p1, p2] };
}

function renamer(rule: string | undefined): (name: string) => string {
  if (rule === undefined) return (name) => name;
  const [from, to, ...rest] = rule.split('=');
  if (!from || to === undefined || rest.length > 0)
    throw new UsageError('a change of names is FROM=TO, as in _RGB=_NIR');
  return (name) => {
    const at = name.lastIndexOf(from);
    return at < 0 ? name : name.slice(0, at) + to + name.slice(at + from.length);
  };
}

const AXES: Rotation = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export interface RigOptions {
  rigOffset?: Vec3;
  rigRotation?: Vec3;
  rigLens?: number[];
  rename?: string;
}

/** The cameras of another head on the same rig. */
export function headOnRig(set: CameraData, options: RigOptions): CameraData {
  const { rigOffset = [0, 0, 0], rigRotation = [0, 0, 0], rigLens } = options;
  const axes = AXES.map((axis) => turn(axis, rigRotation));
  const rename = renamer(options.rename);
  return {
    ...set,
    lenses: rigLens ? [lensOf(rigLens)] : set.lenses,
    cameras: set.cameras.map(({ name, lens, centre, rotation }) => ({
      name: rename(name),
      lens: rigLens ? 0 : lens,
      centre: add(centre, toWorld(rotation, rigOffset)),
      rotation: axes.map((axis) => toWorld(rotation, axis)) as Rotation,
    })),
  };
}
