// The CPU's start.wgsl: each vertex's kind, quadric and attribute fields.
import { mix32 } from '../../../core/random.ts';
import { areaVector } from '../../../geometry/distance/closest-point.ts';
import { nextCorner, previousCorner } from '../../../geometry/topology/triangles.ts';
import { DEAD_KEY, FIXED, INTERIOR, ON_LINE, TUNING } from '../collapser.ts';
import { AREA, addSquare, type CollapseState, QUADRIC_WORDS } from './state.ts';

export function startVertex(state: CollapseState, vertex: number): void {
  const { mesh, heads, nexts, vertexAt, wedges, quadric, normal, facing, ring, ringCorners } = state;
  if (heads[vertex] < 0) {
    state.keys[vertex] = DEAD_KEY;
    return;
  }
  for (let i = 0; i < QUADRIC_WORDS; i++) quadric[i] = 0;
  facing[0] = facing[1] = facing[2] = 0;
  let size = 0;
  // Each neighbour is added once as a next vertex and taken away once as a previous one.
  let imbalance = 0;
  for (let corner = heads[vertex]; corner >= 0; corner = nexts[corner], size += 2) {
    const twiceArea = areaVector(mesh, (corner / 3) | 0, normal);
    if (twiceArea > 0 && !state.rules.usesVolume)
      addSquare(quadric, 1 / (6 * twiceArea), normal[0], normal[1], normal[2], 0);
    quadric[AREA] += twiceArea / 6;
    for (let axis = 0; axis < 3; axis++) facing[axis] += normal[axis] / 6;
    if (size >= ring.length) continue;
    ringCorners[size] = nextCorner(corner);
    ringCorners[size + 1] = previousCorner(corner);
    ring[size] = vertexAt[ringCorners[size]];
    ring[size + 1] = vertexAt[ringCorners[size + 1]];
    imbalance = (imbalance + mix32(ring[size]) - mix32(ring[size + 1])) | 0;
  }

  anchorTip(state);
  for (let axis = 0; axis < 3; axis++) state.facings[3 * vertex + axis] = facing[axis] / (quadric[AREA] + 1e-20);

  let borders = 0;
  let seamSides = 0;
  const mayBeOnLine = size <= ring.length && (imbalance !== 0 || wedges !== undefined);
  for (let i = 0; i < size && mayBeOnLine; i++) {
    let others = 0;
    let other = 0;
    for (let j = 0; j < size; j++) {
      if (ring[j] !== ring[i] || j === i) continue;
      others++;
      other = j;
    }
    const isSeam =
      wedges !== undefined &&
      others > 0 &&
      (wedges[ringCorners[i]] !== wedges[ringCorners[other]] ||
        wedges[ownCorner(ringCorners, i)] !== wedges[ownCorner(ringCorners, other)]);
    if (others === 0) borders++;
    if (isSeam) seamSides++;
    if (others === 0 || isSeam) addLinePlane(state, vertex, ring[i], (ringCorners[i] / 3) | 0, isSeam ? 0.5 : 1);
  }

  const weight = mesh.weights?.[vertex] ?? 1;
  const isFixed =
    size > ring.length ||
    weight === Infinity ||
    (borders > 0 && state.rules.locksBorders) ||
    (seamSides > 0 && (seamSides !== 4 || borders > 0));
  state.kinds[vertex] = isFixed ? FIXED : borders + seamSides > 0 ? ON_LINE : INTERIOR;
  if (state.fieldWords > 0 && seamSides === 0 && !isFixed) startFields(state, vertex);
  for (let i = 0; i < QUADRIC_WORDS; i++) {
    state.quadrics[QUADRIC_WORDS * vertex + i] = quadric[i] * (i === AREA || weight === Infinity ? 1 : weight);
  }
}

function ownCorner(corners: Int32Array, at: number): number {
  return (at % 2 === 0 ? previousCorner : nextCorner)(corners[at]);
}

/** Planes alone would let a spike or a fin shrink for free, so its tip is held in the direction that it points. */
function anchorTip({ rules, quadric, facing }: CollapseState): void {
  const size = Math.sqrt(facing[0] ** 2 + facing[1] ** 2 + facing[2] ** 2);
  const fold = 1 - size / (quadric[AREA] + 1e-20);
  if (fold <= TUNING.tipFold) return;
  const weight = quadric[AREA] * rules.tipWeight * (fold - TUNING.tipFold) ** 2;
  if (fold < TUNING.shapelessFold) addSquare(quadric, weight / (size * size), facing[0], facing[1], facing[2], 0);
  else for (const diagonal of [0, 3, 5]) quadric[diagonal] += weight;
}

/** The plane through an edge, square to its triangle. */
function addLinePlane(
  { mesh, quadric, normal }: CollapseState,
  vertex: number,
  neighbour: number,
  triangle: number,
  fraction: number,
): void {
  const twiceArea = areaVector(mesh, triangle, normal);
  if (twiceArea === 0) return;
  const [x, y, z] = [0, 1, 2].map((axis) => mesh.positions[3 * neighbour + axis] - mesh.positions[3 * vertex + axis]);
  const weight = (fraction * TUNING.lineWeight) / (twiceArea * twiceArea);
  addSquare(
    quadric,
    weight,
    y * normal[2] - z * normal[1],
    z * normal[0] - x * normal[2],
    x * normal[1] - y * normal[0],
    0,
  );
}

/** Each channel's mean gradient goes in the fields, and the spread of its gradients in the quadric. */
function startFields(state: CollapseState, vertex: number): void {
  const { mesh, fields, heads, nexts, quadric, gradient } = state;
  const at = state.fieldWords * vertex;
  fields[at] = quadric[AREA];
  for (let channel = 0; channel < mesh.channelCount && quadric[AREA] > 0; channel++) {
    const field = at + 1 + 4 * channel;
    for (let corner = heads[vertex]; corner >= 0; corner = nexts[corner]) {
      const area = findGradient(state, corner, channel);
      for (let axis = 0; axis < 3; axis++) fields[field + axis] += (gradient[axis] * area) / quadric[AREA];
    }
    for (let corner = heads[vertex]; corner >= 0; corner = nexts[corner]) {
      const area = findGradient(state, corner, channel);
      addSquare(
        quadric,
        area,
        gradient[0] - fields[field],
        gradient[1] - fields[field + 1],
        gradient[2] - fields[field + 2],
        0,
      );
    }
    fields[field + 3] = mesh.channels[(mesh.wedges ?? mesh.indices)[heads[vertex]] * mesh.channelCount + channel];
  }
}

/** Returns the corner's share of its triangle's area. */
function findGradient({ mesh, normal, gradient }: CollapseState, corner: number, channel: number): number {
  const { positions, indices, channels, channelCount, wedges = indices } = mesh;
  const twiceArea = areaVector(mesh, (corner / 3) | 0, normal);
  const b = nextCorner(corner);
  const c = previousCorner(corner);
  const toB = channels[wedges[b] * channelCount + channel] - channels[wedges[corner] * channelCount + channel];
  const toC = channels[wedges[c] * channelCount + channel] - channels[wedges[corner] * channelCount + channel];
  const along = (axis: number): number =>
    toB * (positions[3 * indices[c] + axis] - positions[3 * indices[corner] + axis]) -
    toC * (positions[3 * indices[b] + axis] - positions[3 * indices[corner] + axis]);
  const [x, y, z] = [along(0), along(1), along(2)];
  const scale = twiceArea > 1e-12 ? 1 / (twiceArea * twiceArea) : 0;
  gradient[0] = (y * normal[2] - z * normal[1]) * scale;
  gradient[1] = (z * normal[0] - x * normal[2]) * scale;
  gradient[2] = (x * normal[1] - y * normal[0]) * scale;
  return twiceArea / 6;
}
