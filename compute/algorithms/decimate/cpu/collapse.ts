// The CPU's collapse.wgsl: whether an edge may collapse, and the collapse itself.

import { nextCorner, previousCorner } from '../../../geometry/topology/triangles.ts';
import { add, subtract, vectorAt } from '../../../geometry/vector.ts';
import { BLOCKED_KEY, DEAD_KEY, INTERIOR, STALE_KEY, TUNING } from '../collapser.ts';
import { commonPlanes, facesPlane, hasPlane, MAX_PLANES, PLANE_BITS } from '../holds.ts';
import type { BatchGuard } from './batch-guard.ts';
import { collapseCost, costVertex, isKept } from './cost.ts';
import { AREA, addShifted, type CollapseState, errorAt, MAX_EDGE_TRIANGLES, QUADRIC_WORDS } from './state.ts';

/** Below any cost, but enough to mark a vertex as once refused. */
const LOWEST_FLOOR = 1e-35;
/** A collapse that would cross may go where its error is this many times as large. */
const DETOUR_ERROR = 2;

/** Checks the vertex's cheapest collapse. If it is not allowed, the vertex's floor is raised past it. */
function examine(state: CollapseState, vertex: number): boolean {
  const partner = state.partners[vertex];
  const kept = isKept(state, vertex, partner) ? vertex : partner;
  const gone = vertex + partner - kept;
  collapseCost(state, kept, gone);
  const { positions, facings, quadrics, merged, step, place, facing } = state;
  const fraction = quadrics[QUADRIC_WORDS * gone + AREA] / (merged[AREA] + 1e-20);
  for (let axis = 0; axis < 3; axis++) {
    place[axis] = positions[3 * kept + axis] + step[axis];
    facing[axis] = (1 - fraction) * facings[3 * kept + axis] + fraction * facings[3 * gone + axis];
  }
  if (
    findEdge(state, kept, gone) &&
    keepsTopology(state, kept, gone) &&
    keepsShape(state, kept, gone) &&
    keepsShape(state, gone, kept) &&
    !dentsFace(state, kept, gone) &&
    (!state.guard || findsRoom(state, state.guard, kept, gone))
  )
    return true;
  state.floors[vertex] = state.costs[vertex] * 1.0001;
  state.keys[vertex] = STALE_KEY;
  return false;
}

/** Whether the collapse makes no crossing, at its own place or at one of the guard's, which then becomes its place. */
function findsRoom(state: CollapseState, guard: BatchGuard, kept: number, gone: number): boolean {
  const { positions, planeSolver, kinds, merged, step, place, facing } = state;
  if (guard.allows(state, kept, gone, place)) return true;
  if (kinds[kept] !== INTERIOR) return false;
  const from = vectorAt(positions, kept);
  const limit = Math.min(
    DETOUR_ERROR * errorAt(merged, 0, step[0], step[1], step[2]),
    state.rules.maxDeviation ** 2 * merged[AREA],
  );
  const detours = guard.detours(state, kept, gone, vectorAt(place, 0), vectorAt(facing, 0)).map((detour) => {
    const offset = subtract(detour, from);
    if (state.mergedPlanes !== 0) planeSolver?.project(offset);
    return { offset, error: errorAt(merged, 0, ...offset) };
  });
  for (const { offset, error } of detours.sort((a, b) => a.error - b.error)) {
    if (!(error <= limit)) break;
    step.set(offset);
    place.set(add(from, offset));
    if (keepsShape(state, kept, gone) && keepsShape(state, gone, kept) && guard.allows(state, kept, gone, place))
      return true;
  }
  return false;
}

/** Costs a stale vertex. One that has been refused before goes on until it finds a collapse that is allowed. */
export function updateCosts(state: CollapseState, vertex: number): void {
  do costVertex(state, vertex);
  while (state.floors[vertex] > 0 && state.keys[vertex] < STALE_KEY && !examine(state, vertex));
}

export function forgetRefusals({ keys, floors }: CollapseState, vertex: number): void {
  if (keys[vertex] === DEAD_KEY) return;
  keys[vertex] = STALE_KEY;
  floors[vertex] = LOWEST_FLOOR;
}

/** Returns the triangles removed. */
export function tryCollapse(state: CollapseState, vertex: number): number {
  if (!examine(state, vertex)) return 0;
  const partner = state.partners[vertex];
  const kept = isKept(state, vertex, partner) ? vertex : partner;
  state.guard?.commit();
  if (state.held) state.held[kept] = state.mergedPlanes;
  mergeVertices(state, kept, vertex + partner - kept);
  relink(state, kept, vertex + partner - kept);
  return state.edgeTriangles;
}

function findEdge(state: CollapseState, kept: number, gone: number): boolean {
  const { vertexAt, heads, nexts, wedges, apexes, keptWedges, goneWedges } = state;
  let count = 0;
  for (let corner = heads[gone]; corner >= 0; corner = nexts[corner]) {
    const next = nextCorner(corner);
    const previous = previousCorner(corner);
    if (vertexAt[next] !== kept && vertexAt[previous] !== kept) continue;
    if (count === MAX_EDGE_TRIANGLES) return false;
    const isNext = vertexAt[next] === kept;
    apexes[count] = vertexAt[isNext ? previous : next];
    keptWedges[count] = wedges ? wedges[isNext ? next : previous] : 0;
    goneWedges[count++] = wedges ? wedges[corner] : 0;
  }
  state.edgeTriangles = count;
  return count > 0;
}

function placeIn(values: Int32Array, count: number, value: number): number {
  for (let i = 0; i < count; i++) if (values[i] === value) return i;
  return -1;
}

function keepsTopology(state: CollapseState, kept: number, gone: number): boolean {
  const { vertexAt, heads, nexts, wedges, kinds, marks, apexes, keptWedges, goneWedges, edgeTriangles } = state;
  const isSeam = edgeTriangles === 2 && keptWedges[0] !== keptWedges[1] && goneWedges[0] !== goneWedges[1];
  if (kinds[gone] !== INTERIOR && edgeTriangles === 2 && !isSeam) return false;

  const mark = ++state.lastMark;
  // Bits for the sides of the edge that keep a triangle, and for the ends with one that joins two apexes.
  let sidesLeft = 0;
  let spanning = 0;
  for (let isGone = 0; isGone < 2; isGone++) {
    const other = isGone ? kept : gone;
    for (let corner = heads[isGone ? gone : kept]; corner >= 0; corner = nexts[corner]) {
      const b = vertexAt[nextCorner(corner)];
      const c = vertexAt[previousCorner(corner)];
      if (b < 0 || b === other || c === other) continue;
      const side = wedges ? placeIn(isGone ? goneWedges : keptWedges, edgeTriangles, wedges[corner]) : 0;
      const isApexB = placeIn(apexes, edgeTriangles, b) >= 0;
      const isApexC = placeIn(apexes, edgeTriangles, c) >= 0;
      if (side >= 0) sidesLeft |= 1 << side;
      if (isApexB && isApexC) spanning |= 1 << isGone;
      if (!isGone) marks[b] = marks[c] = mark;
      // The link condition: the ends share no neighbour but the apexes.
      else if (side < 0 || (!isApexB && marks[b] === mark) || (!isApexC && marks[c] === mark)) return false;
    }
  }
  // No part and no chart may vanish, and a tetrahedron may not fold flat.
  const folds = edgeTriangles === 2 && apexes[0] !== apexes[1] && spanning === 3;
  return (isSeam ? sidesLeft === 3 : sidesLeft !== 0) && !folds;
}

/** No triangle of `vertex` that stays may turn over or away from the surface, become a sliver or grow too long. */
function keepsShape(
  { positions, vertexAt, heads, nexts, rules, held, mergedPlanes, mesh, place, facing }: CollapseState,
  vertex: number,
  other: number,
): boolean {
  const dx = positions[3 * vertex] - place[0];
  const dy = positions[3 * vertex + 1] - place[1];
  const dz = positions[3 * vertex + 2] - place[2];
  if (dx === 0 && dy === 0 && dz === 0) return true;
  const spread = 1 - facing[0] ** 2 - facing[1] ** 2 - facing[2] ** 2;
  const leastFacing =
    TUNING.minFacing * (1 - spread) - rules.facingRelief * Math.max(0, spread - TUNING.reliefSpread) ** 2;
  for (let corner = heads[vertex]; corner >= 0; corner = nexts[corner]) {
    const b = vertexAt[nextCorner(corner)];
    const c = vertexAt[previousCorner(corner)];
    if (b < 0 || b === other || c === other) continue;
    const ux = positions[3 * b] - place[0];
    const uy = positions[3 * b + 1] - place[1];
    const uz = positions[3 * b + 2] - place[2];
    const ex = positions[3 * c] - positions[3 * b];
    const ey = positions[3 * c + 1] - positions[3 * b + 1];
    const ez = positions[3 * c + 2] - positions[3 * b + 2];
    const nx = uy * ez - uz * ey;
    const ny = uz * ex - ux * ez;
    const nz = ux * ey - uy * ex;
    const ox = nx - (dy * ez - dz * ey);
    const oy = ny - (dz * ex - dx * ez);
    const oz = nz - (dx * ey - dy * ex);
    const newSize = Math.sqrt(nx * nx + ny * ny + nz * nz);
    const oldSize = Math.sqrt(ox * ox + oy * oy + oz * oz);
    const longestNew = Math.max(ux * ux + uy * uy + uz * uz, (ux + ex) ** 2 + (uy + ey) ** 2 + (uz + ez) ** 2);
    const longest = Math.max(longestNew, ex * ex + ey * ey + ez * ez);
    const wasFlat = oldSize <= 1e-6 * longest;
    if (newSize < Math.min(TUNING.minHeight * longest, 0.99 * oldSize) || longestNew > rules.maxEdge ** 2) return false;
    const face = held && mergedPlanes !== 0 ? commonPlanes(commonPlanes(mergedPlanes, held[b]), held[c]) : 0;
    if (face !== 0 && mesh.holds && facesPlane(mesh.holds.planes, face, nx, ny, nz)) continue;
    if (!wasFlat && nx * ox + ny * oy + nz * oz <= TUNING.minTurnCosine * newSize * oldSize) return false;
    const oldFacing = wasFlat ? 0 : (ox * facing[0] + oy * facing[1] + oz * facing[2]) / oldSize - 0.01;
    if (nx * facing[0] + ny * facing[1] + nz * facing[2] < Math.min(leastFacing, oldFacing) * newSize) return false;
  }
  return true;
}

function dentsFace(
  { positions, vertexAt, heads, nexts, held, dents, mergedPlanes, place }: CollapseState,
  kept: number,
  gone: number,
): boolean {
  if (!held || !dents) return false;
  for (let rest = mergedPlanes; rest > 0; rest >>>= PLANE_BITS) {
    const plane = rest & MAX_PLANES;
    dents.start(plane);
    for (let isGone = 0; isGone < 2; isGone++) {
      const vertex = isGone ? gone : kept;
      const other = kept + gone - vertex;
      for (let corner = heads[vertex]; corner >= 0; corner = nexts[corner]) {
        const b = vertexAt[nextCorner(corner)];
        const c = vertexAt[previousCorner(corner)];
        const isLost = b === other || c === other;
        if (b < 0 || (isLost && isGone)) continue;
        const isInFace = hasPlane(held[b], plane) && hasPlane(held[c], plane);
        const ex = positions[3 * c] - positions[3 * b];
        const ey = positions[3 * c + 1] - positions[3 * b + 1];
        const ez = positions[3 * c + 2] - positions[3 * b + 2];
        for (let isAfter = 0; isAfter < (isLost ? 1 : 2); isAfter++) {
          const ux = positions[3 * b] - (isAfter ? place[0] : positions[3 * vertex]);
          const uy = positions[3 * b + 1] - (isAfter ? place[1] : positions[3 * vertex + 1]);
          const uz = positions[3 * b + 2] - (isAfter ? place[2] : positions[3 * vertex + 2]);
          dents.add(
            isAfter === 1,
            isInFace && (isAfter === 1 || hasPlane(held[vertex], plane)),
            uy * ez - uz * ey,
            uz * ex - ux * ez,
            ux * ey - uy * ex,
          );
        }
      }
    }
    if (dents.isDented) return true;
  }
  return false;
}

function mergeVertices(
  { positions, facings, quadrics, fields, fieldWords, merged, step, place, facing, quadric, unshifted }: CollapseState,
  kept: number,
  gone: number,
): void {
  const a = fieldWords * kept;
  const b = fieldWords * gone;
  // A vertex on a seam has no one fit, and takes on none.
  const fraction = fieldWords > 0 && fields[a] > 0 ? fields[b] / (fields[a] + fields[b]) : 0;
  for (let i = 1; i < fieldWords; i += 4) {
    let value = (1 - fraction) * fields[a + i + 3] + fraction * fields[b + i + 3];
    for (let axis = 0; axis < 3; axis++) {
      value +=
        (1 - fraction) * fields[a + i + axis] * step[axis] +
        fraction * fields[b + i + axis] * (place[axis] - positions[3 * gone + axis]);
      fields[a + i + axis] += fraction * (fields[b + i + axis] - fields[a + i + axis]);
    }
    fields[a + i + 3] = value;
  }
  if (fraction > 0) fields[a] += fields[b];

  for (let i = 0; i < QUADRIC_WORDS; i++) {
    unshifted[i] = merged[i];
    quadric[i] = 0;
  }
  addShifted(quadric, unshifted, 0, step[0], step[1], step[2]);
  for (let i = 0; i < QUADRIC_WORDS; i++) quadrics[QUADRIC_WORDS * kept + i] = quadric[i];
  for (let axis = 0; axis < 3; axis++) {
    positions[3 * kept + axis] = place[axis];
    facings[3 * kept + axis] = facing[axis];
  }
}

function relink(state: CollapseState, kept: number, gone: number): void {
  const { vertexAt, heads, nexts, wedges, keys, keptWedges, goneWedges, edgeTriangles } = state;
  for (let corner = heads[gone], next = 0; corner >= 0; corner = next) {
    next = nexts[corner];
    if (vertexAt[corner] < 0) continue;
    const b = nextCorner(corner);
    const c = previousCorner(corner);
    if (vertexAt[b] === kept || vertexAt[c] === kept) {
      touch(state, vertexAt[b] + vertexAt[c] - kept, kept, gone);
      vertexAt[corner] = vertexAt[b] = vertexAt[c] = -1;
      continue;
    }
    vertexAt[corner] = kept;
    if (wedges) wedges[corner] = keptWedges[placeIn(goneWedges, edgeTriangles, wedges[corner])];
    nexts[corner] = heads[kept];
    heads[kept] = corner;
  }
  for (let corner = heads[kept]; corner >= 0; corner = nexts[corner]) {
    if (vertexAt[corner] < 0) continue;
    touch(state, vertexAt[nextCorner(corner)], kept, gone);
    touch(state, vertexAt[previousCorner(corner)], kept, gone);
  }
  keys[gone] = DEAD_KEY;
  keys[kept] = STALE_KEY;
  state.floors[kept] = Math.min(state.floors[kept], LOWEST_FLOOR);
}

/** A quadric collapse only makes its edges dearer, so a neighbour that wanted another edge still does. */
function touch({ keys, partners, floors, rules }: CollapseState, vertex: number, kept: number, gone: number): void {
  if (
    partners[vertex] === kept ||
    partners[vertex] === gone ||
    floors[vertex] > 0 ||
    keys[vertex] === BLOCKED_KEY ||
    rules.usesVolume
  ) {
    keys[vertex] = STALE_KEY;
    floors[vertex] = Math.min(floors[vertex], LOWEST_FLOOR);
  }
}
