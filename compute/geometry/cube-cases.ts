/** Corner `c` of a cube is at `c & 1`, `c >> 1 & 1`, `c >> 2`. An edge runs from `low` to `high` along `axis`. */
export interface CubeEdge {
  axis: number;
  low: number;
  high: number;
}

const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7];

/** Four along x, then four along y, then four along z. */
export const CUBE_EDGES: readonly CubeEdge[] = [0, 1, 2].flatMap((axis) =>
  CORNERS.filter((low) => !(low & (1 << axis))).map((low) => ({ axis, low, high: low | (1 << axis) })),
);

/** Each face's corners, anticlockwise from outside. */
const FACES = [0, 1, 2].flatMap((axis) => {
  const [w, u, v] = [0, 1, 2].map((step) => 1 << ((axis + step) % 3));
  return [
    [0, v, u | v, u],
    [w, w | u, w | u | v, w | v],
  ];
});

function edgeBetween(a: number, b: number): number {
  return CUBE_EDGES.findIndex(({ low, high }) => low === (a & b) && high === (a | b));
}

/**
 * The surface's outlines on the cube. On each face a segment cuts off each run of inside corners. That depends on the
 * face alone, so the two cubes which share it agree.
 */
function outlines(inside: number): number[][] {
  const next = new Map<number, number>();
  for (const face of FACES) {
    const isIn = (step: number): boolean => (inside & (1 << face[step % 4])) !== 0;
    const edgeAfter = (step: number): number => edgeBetween(face[step % 4], face[(step + 1) % 4]);
    for (let step = 0; step < 4; step++) {
      if (isIn(step) || !isIn(step + 1)) continue;
      let last = step + 1;
      while (isIn(last + 1)) last++;
      next.set(edgeAfter(step), edgeAfter(last));
    }
  }
  const loops: number[][] = [];
  for (const start of next.keys()) {
    const loop: number[] = [];
    for (let edge = start; next.has(edge); edge = takeFrom(next, edge)) loop.push(edge);
    loops.push(loop);
  }
  return loops;
}

function takeFrom(next: Map<number, number>, edge: number): number {
  const following = next.get(edge) ?? edge;
  next.delete(edge);
  return following;
}

/** A diagonal within a face is barred: the neighbouring cube might use it too, and four triangles would meet. */
function diagonalCost(a: number, b: number): number {
  const [first, second] = [CUBE_EDGES[a], CUBE_EDGES[b]];
  const ends = [first.low, first.high, second.low, second.high];
  if (FACES.some((face) => ends.every((corner) => face.includes(corner)))) return Infinity;
  const middle = ({ low, high }: CubeEdge, axis: number): number => ((low >> axis) & 1) + ((high >> axis) & 1);
  return Math.hypot(...[0, 1, 2].map((axis) => middle(first, axis) - middle(second, axis)));
}

const DIAGONAL_COSTS = CUBE_EDGES.map((_, a) => CUBE_EDGES.map((_, b) => diagonalCost(a, b)));

/** The triangles with the shortest diagonals that span a loop from `first` to `last`. */
function span(loop: number[], first: number, last: number): { cost: number; edges: number[] } {
  if (last - first < 2) return { cost: 0, edges: [] };
  const own = last - first === loop.length - 1 ? 0 : DIAGONAL_COSTS[loop[first]][loop[last]];
  let best = { cost: Infinity, edges: [] as number[] };
  for (let apex = first + 1; apex < last; apex++) {
    const [before, after] = [span(loop, first, apex), span(loop, apex, last)];
    const cost = own + before.cost + after.cost;
    if (cost < best.cost)
      best = { cost, edges: [...before.edges, loop[first], loop[apex], loop[last], ...after.edges] };
  }
  return best;
}

/**
 * Marching cubes. Entry `inside`, in which bit `c` says that corner `c` is inside, lists three of `CUBE_EDGES` for
 * each triangle, anticlockwise from outside. With one vertex for each crossed edge of the grid, any field that is
 * outside all round its border gives a closed, oriented 2-manifold. Inside corners join only along edges, never
 * across a diagonal.
 */
export const CUBE_CASES: readonly Uint8Array[] = Array.from({ length: 256 }, (_, inside) =>
  Uint8Array.from(outlines(inside).flatMap((loop) => span(loop, 0, loop.length - 1).edges)),
);
