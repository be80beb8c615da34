// Shapes that can be sampled and ray traced in closed form.
import { add, cross, dot, length, normalize, scale, subtract, type Vec3 } from '../../compute/geometry/vector.ts';

export type Part = 'ground' | 'wall' | 'roof' | 'pole' | 'wire' | 'foliage';

export interface Shape {
  part: Part;
  area: number;
  /** Of a tube, which gets a point to each spacing of its length however thin it is. */
  length?: number;
  sample(random: () => number): Vec3;
  normalAt(point: Vec3): Vec3;
  /** The place on the surface that one of its points stands for. */
  surfaceAt?(point: Vec3): Vec3;
  /** The least positive distance at which a ray meets it, in lengths of `direction`; otherwise Infinity. */
  meet(eye: Vec3, direction: Vec3): number;
}

export interface Hit {
  distance: number;
  shape: Shape;
}

export function tracerOf(shapes: Shape[]) {
  return (eye: Vec3, direction: Vec3): Hit | undefined => {
    let least = Infinity;
    let nearest: Shape | undefined;
    for (const shape of shapes) {
      const distance = shape.meet(eye, direction);
      if (!(distance < least)) continue;
      least = distance;
      nearest = shape;
    }
    return nearest && { distance: least, shape: nearest };
  };
}

/** A parallelogram, or the ellipse inside it. */
export function panel(part: Part, corner: Vec3, a: Vec3, b: Vec3, isRound = false): Shape {
  const [normal, area] = [normalize(cross(a, b)), length(cross(a, b))];
  const [toS, toT] = [cross(b, normal), cross(normal, a)].map((axis) => scale(axis, 1 / area));
  const [height, firstS, firstT] = [normal, toS, toT].map((axis) => dot(axis, corner));
  const holds = (s: number, t: number) =>
    isRound ? (s - 0.5) ** 2 + (t - 0.5) ** 2 <= 0.25 : s >= 0 && s <= 1 && t >= 0 && t <= 1;
  return {
    part,
    area: isRound ? (area * Math.PI) / 4 : area,
    normalAt: () => normal,
    sample(random) {
      for (;;) {
        const [s, t] = [random(), random()];
        if (holds(s, t)) return add(corner, add(scale(a, s), scale(b, t)));
      }
    },
    meet(eye, direction) {
      const distance = (height - dot(normal, eye)) / dot(normal, direction);
      if (!(distance > 0)) return Infinity;
      const s = dot(toS, eye) + distance * dot(toS, direction) - firstS;
      return holds(s, dot(toT, eye) + distance * dot(toT, direction) - firstT) ? distance : Infinity;
    },
  };
}

/** The least positive root of a·t² + 2·b·t + c that passes a test. */
function firstRoot(a: number, b: number, c: number, passes: (root: number) => boolean): number {
  const spread = Math.sqrt(b * b - a * c);
  if (Number.isNaN(spread)) return Infinity;
  return [(-b - spread) / a, (-b + spread) / a].find((root) => root > 0 && passes(root)) ?? Infinity;
}

/** A cylinder, with a lid on its far end if that is given a part. */
export function tube(part: Part, from: Vec3, to: Vec3, radius: number, lid?: Part): Shape[] {
  const [axis, span] = [normalize(subtract(to, from)), length(subtract(to, from))];
  const u = normalize(cross(axis, [0.6, 0.8, 0.1]));
  const v = cross(axis, u);
  const [firstU, firstV, firstAlong] = [u, v, axis].map((direction) => dot(direction, from));
  const side: Shape = {
    part,
    area: 2 * Math.PI * radius * span,
    length: span,
    normalAt: (point) => normalize(add(scale(u, dot(u, point) - firstU), scale(v, dot(v, point) - firstV))),
    sample(random) {
      const turn = 2 * Math.PI * random();
      const rim = add(scale(u, radius * Math.cos(turn)), scale(v, radius * Math.sin(turn)));
      return add(add(from, scale(axis, span * random())), rim);
    },
    meet(eye, direction) {
      const x = dot(u, eye) - firstU;
      const y = dot(v, eye) - firstV;
      const dx = dot(u, direction);
      const dy = dot(v, direction);
      const isAlong = (root: number) =>
        Math.abs(dot(axis, eye) + root * dot(axis, direction) - firstAlong - span / 2) <= span / 2;
      return firstRoot(dx * dx + dy * dy, x * dx + y * dy, x * x + y * y - radius * radius, isAlong);
    },
  };
  if (!lid) return [side];
  return [side, panel(lid, subtract(to, scale(add(u, v), radius)), scale(u, 2 * radius), scale(v, 2 * radius), true)];
}

/** A ball whose points lie up to `depth` under its surface. */
export function ball(part: Part, centre: Vec3, radius: number, depth: number): Shape {
  const normalAt = (point: Vec3) => normalize(subtract(point, centre));
  return {
    part,
    area: 4 * Math.PI * radius * radius,
    normalAt,
    surfaceAt: (point) => add(centre, scale(normalAt(point), radius)),
    sample(random) {
      const [rise, turn] = [2 * random() - 1, 2 * Math.PI * random()];
      const reach = Math.sqrt(1 - rise * rise);
      return add(centre, scale([reach * Math.cos(turn), reach * Math.sin(turn), rise], radius - depth * random()));
    },
    meet(eye, direction) {
      const from = subtract(eye, centre);
      return firstRoot(dot(direction, direction), dot(from, direction), dot(from, from) - radius * radius, () => true);
    },
  };
}
