import { type ReactElement, useMemo } from 'react';
import { centreOf } from '../../../compute/geometry/bounds.ts';
import { type Rotation, rotationLookingAt } from '../../../compute/geometry/camera.ts';
import type { MeshData } from '../../../compute/geometry/mesh.ts';
import { add, dot, length, normalize, scale, subtract, type Vec3, vectorAt } from '../../../compute/geometry/vector.ts';
import type { AngleReading } from './probe.ts';

/** On the equal-area map, a direction θ from the middle is 2 sin(θ / 2) from it. */
const [HALF_SPHERE, WHOLE_SPHERE] = [Math.SQRT2, 2];
const RINGS = [30, 60, 90].map((degrees) => 2 * Math.sin((degrees * Math.PI) / 360));
/** In radians. Longer arcs are drawn in several straight parts. */
const LONGEST_PART = 0.05;

type Spot = [number, number];

function axesOf({ probe: { layer, at } }: AngleReading): Rotation {
  const ahead = subtract(centreOf((layer.data as MeshData).bounds), at);
  const up: Vec3 = layer.up === 'z' ? [0, 0, 1] : [0, 1, 0];
  if (length(ahead) === 0) return rotationLookingAt([0, 0, 0], [1, 0, 0], up);
  return rotationLookingAt([0, 0, 0], ahead, Math.abs(dot(normalize(ahead), up)) < 0.999 ? up : [1, 0, 0]);
}

function mapped([right, down, forward]: Rotation, from: Vec3, to: Vec3): Spot[] {
  const parts = Math.max(1, Math.ceil(length(subtract(to, from)) / LONGEST_PART));
  return Array.from({ length: parts + 1 }, (_, part) => {
    const direction = normalize(add(scale(from, parts - part), scale(to, part)));
    const stretch = Math.sqrt(2 / Math.max(1e-12, 1 + dot(direction, forward)));
    return [stretch * dot(direction, right), stretch * dot(direction, down)];
  });
}

/** Each arc makes a wedge with the middle. The wedges add up to the covered part, so the arcs need no order. */
function drawingOf(reading: AngleReading): { path: string; radius: number } {
  const { outline, steradians } = reading;
  const axes = axesOf(reading);
  let [path, area, reach] = ['', 0, 0];
  for (let end = 0; 3 * end < outline.length; end += 2) {
    const spots = mapped(axes, vectorAt(outline, end), vectorAt(outline, end + 1));
    for (const [at, [x, y]] of spots.entries()) {
      if (at > 0) area += (spots[at - 1][0] * y - spots[at - 1][1] * x) / 2;
      reach = Math.max(reach, Math.hypot(x, y));
    }
    path += `M0 0L${spots.map(([x, y]) => `${x.toFixed(4)} ${y.toFixed(4)}`).join('L')}Z`;
  }
  const isCoveredBehind = steradians - area > 2 * Math.PI && (area < 0 || outline.length === 0);
  if (isCoveredBehind) path += 'M2 0A2 2 0 0 1 -2 0A2 2 0 0 1 2 0Z';
  return { path, radius: isCoveredBehind || reach > HALF_SPHERE ? WHOLE_SPHERE : HALF_SPHERE };
}

/** The half of the probe's sphere that faces the object, or all of it where the object reaches further round. */
export function SilhouetteSphere({ reading }: { reading: AngleReading }): ReactElement {
  const { path, radius } = useMemo(() => drawingOf(reading), [reading]);
  return (
    <svg role="img" aria-label="Silhouette" viewBox={`${-radius} ${-radius} ${2 * radius} ${2 * radius}`}>
      <path d={path} />
      {RINGS.map((ring) => (
        <circle key={ring} r={ring} />
      ))}
    </svg>
  );
}
