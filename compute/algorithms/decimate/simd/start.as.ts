// Gives each vertex its kind, quadric and attribute fields, as start.wgsl does.

import { add, mul, splat, sub } from '../../../parallel/lanes.as';
import { cross, length, withW, yzx, zxy } from '../../../parallel/vectors.as.ts';
import { floatAt, NONE, scramble, setInt } from './arrays.as';
import {
  after,
  firstAt,
  locksBorders,
  nextCorner,
  nextVertex,
  positionOf,
  previousCorner,
  previousVertex,
  tipFold,
  vertexAt,
  wedgeAt,
  wedges,
} from './mesh.as';
import {
  channelCount,
  DEAD_KEY,
  FIXED,
  fieldOf,
  INTERIOR,
  ON_LINE,
  Quadric,
  quadricOf,
  STALE_KEY,
  stateOf,
  usesVolume,
} from './state.as';
import { addScaled, mixedOf, normalize, scale, zero } from './vector.as';

export let channels: usize = 0;
export let weights: usize = 0;

// Explained at `Restraint` and `TUNING` in collapser.ts.
export let tipWeight: f32 = 0;
export let shapelessFold: f32 = 0;
export let pointedCosine: f32 = 0;
export let lineWeight: f32 = 0;

/** A vertex with more triangles than this is fixed, since finding its kind takes their square. */
export const MAX_VALENCE = 128;

/** Also lists them all in `live`. */
export function startVertices(first: i32, end: i32, live: usize): void {
  for (let vertex = first; vertex < end; vertex++) {
    setInt(live, vertex, vertex);
    startVertex(vertex);
  }
}

function addSquare(q: Quadric, weight: f32, g: v128): void {
  q.diagonal = addScaled(q.diagonal, mul(g, g), weight);
  q.mixed = addScaled(q.mixed, mixedOf(g), weight);
}

function startVertex(vertex: i32): void {
  const position = positionOf(vertex);
  let diagonal = zero();
  let mixed = zero();
  let facing = zero();
  let area: f32 = 0;
  let valence = 0;
  // Off borders and seams, each edge is added once from the corner on one side, and taken away from that on the other.
  let imbalance: u32 = 0;
  for (let corner = firstAt(vertex); corner !== NONE; corner = after(corner), valence++) {
    const next = nextCorner(corner);
    const previous = previousCorner(corner);
    const normal = cross(sub(positionOf(vertexAt(next)), position), sub(positionOf(vertexAt(previous)), position));
    const size = length(normal);
    const weighted = scale(normal, f32(1) / (size + 1e-30));
    diagonal = add(diagonal, mul(weighted, normal));
    mixed = add(mixed, mul(yzx(weighted), zxy(normal)));
    facing = add(facing, normal);
    area += size;
    if (wedges === 0) imbalance += scramble(vertexAt(next)) - scramble(vertexAt(previous));
    else
      imbalance +=
        scramble(scramble(wedgeAt(next)) + wedgeAt(corner)) - scramble(scramble(wedgeAt(previous)) + wedgeAt(corner));
  }
  const q = quadricOf(vertex);
  const share: f32 = usesVolume ? 0 : 1.0 / 6;
  q.diagonal = scale(diagonal, share);
  q.mixed = scale(mixed, share);
  q.linear = zero();
  q.facing = scale(facing, f32(1) / (area + 1e-20));
  area /= 6;
  anchorTip(vertex, q, area);

  let borders = 0;
  let seamSides = 0;
  for (
    let corner = imbalance !== 0 && valence <= MAX_VALENCE ? firstAt(vertex) : NONE;
    corner !== NONE;
    corner = after(corner)
  ) {
    const u = sub(positionOf(nextVertex(corner)), position);
    const v = sub(positionOf(previousVertex(corner)), position);
    for (let side = 0; side < 2; side++) {
      const fraction = lineFraction(vertex, corner, side === 0 ? nextCorner(corner) : previousCorner(corner));
      borders += i32(fraction === 1);
      seamSides += i32(fraction === 0.5);
      // The plane through the edge, square to its triangle.
      if (fraction > 0) addSquare(q, fraction * lineWeight, cross(side === 0 ? u : v, normalize(cross(u, v))));
    }
  }

  const weight: f32 = weights === 0 ? 1 : floatAt(weights, vertex);
  const isFixed =
    valence > MAX_VALENCE ||
    weight === Infinity ||
    (borders > 0 && locksBorders) ||
    (seamSides > 0 && (seamSides !== 4 || borders > 0));
  if (channelCount > 0 && seamSides === 0 && !isFixed && area > 0) startFields(vertex, q, area);
  const gain: f32 = weight === Infinity ? 1 : weight;
  q.diagonal = withW(scale(q.diagonal, gain), area);
  q.mixed = scale(q.mixed, gain);
  const state = stateOf(vertex);
  state.key = valence > 0 ? STALE_KEY : DEAD_KEY;
  state.partner = vertex;
  state.floor = 0;
  state.patch = 0;
  state.kind = u16(isFixed ? FIXED : borders + seamSides > 0 ? ON_LINE : INTERIOR);
}

/** Planes alone would let a spike or a fin shrink for free, so its tip is held in the direction that it points. */
function anchorTip(vertex: i32, q: Quadric, area: f32): void {
  const fold = f32(1) - length(q.facing);
  if (fold <= tipFold) return;
  const weight = area * tipWeight * (fold - tipFold) * (fold - tipFold);
  if (fold < shapelessFold && !isPointed(vertex)) addSquare(q, weight, normalize(q.facing));
  else q.diagonal = add(q.diagonal, splat(weight));
}

/** Whether its neighbours all lie one way, as they do from the point of a blade, whose normals point across it. */
function isPointed(vertex: i32): bool {
  let sum = zero();
  let valence: f32 = 0;
  for (let corner = firstAt(vertex); corner !== NONE; corner = after(corner), valence++)
    sum = add(sum, normalize(sub(positionOf(nextVertex(corner)), positionOf(vertex))));
  return length(sum) > pointedCosine * valence;
}

/** For the edge from `corner` to `far`: 1 for a border, 0.5 for one side of a seam, and otherwise 0. */
function lineFraction(vertex: i32, corner: i32, far: i32): f32 {
  let fraction: f32 = 1;
  for (let other = firstAt(vertex); other !== NONE; other = after(other)) {
    const theirs = nextVertex(other) === vertexAt(far) ? nextCorner(other) : previousCorner(other);
    if (other === corner || vertexAt(theirs) !== vertexAt(far)) continue;
    fraction = wedgeAt(theirs) !== wedgeAt(far) || wedgeAt(other) !== wedgeAt(corner) ? 0.5 : 0;
  }
  return fraction;
}

function channelAt(corner: i32, channel: i32): f32 {
  return floatAt(channels, (wedges === 0 ? vertexAt(corner) : wedgeAt(corner)) * channelCount + channel);
}

/** Each channel's mean gradient goes in the fields, and the spread of its gradients in the quadric. */
function startFields(vertex: i32, q: Quadric, area: f32): void {
  store<f32>(fieldOf(vertex, 0), area);
  for (let channel = 0; channel < channelCount; channel++) {
    let mean = zero();
    for (let pass = 0; pass < 2; pass++) {
      for (let corner = firstAt(vertex); corner !== NONE; corner = after(corner)) {
        const u = sub(positionOf(nextVertex(corner)), positionOf(vertex));
        const v = sub(positionOf(previousVertex(corner)), positionOf(vertex));
        const own = channelAt(corner, channel);
        const rise = addScaled(
          scale(v, channelAt(nextCorner(corner), channel) - own),
          u,
          own - channelAt(previousCorner(corner), channel),
        );
        const normal = cross(u, v);
        const size = length(normal);
        const gradient = size > 1e-12 ? scale(cross(rise, normal), f32(1) / (size * size)) : zero();
        if (pass === 0) mean = addScaled(mean, gradient, size / 6 / area);
        else addSquare(q, size / 6, sub(gradient, mean));
      }
    }
    v128.store(fieldOf(vertex, 1 + channel), withW(mean, channelAt(firstAt(vertex), channel)));
  }
}
