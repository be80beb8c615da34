// The mesh as every decimation kernel sees it. Vertices and triangles keep their numbers throughout;
// the corners at each vertex form a linked list, which suits non-manifold meshes as well as any other.

struct Params {
  // The range of items for this dispatch.
  first: u32,
  end: u32,
  total: u32,
  // Where the list of live vertices starts in `lists`, and where the next cut writes it.
  live: u32,
  nextLive: u32,
  vertexCount: u32,
  cornerCount: u32,
  liveCorners: u32,
  // Nothing more is costed once this many triangles are gone.
  enoughRemoved: u32,

  cellsPerUnit: f32,
  gridShift: vec3f,
  gridMask: u32,
  patchVertices: u32,
  patchOrder: u32,
  threshold: u32,
  rounds: u32,

  isRough: u32,
  hasWeights: u32,
  locksBorders: u32,
  maxEdge: f32,
  maxDeviation: f32,
  facingRelief: f32,

  // Explained at TUNING in collapser.ts.
  lineWeight: f32,
  tipWeight: f32,
  tipFold: f32,
  shapelessFold: f32,
  pointedCosine: f32,
  midpointPull: f32,
  lengthCost: f32,
  minTurnCosine: f32,
  minFacing: f32,
  reliefSpread: f32,
  minHeight: f32,
}

// The squared distance to a set of planes, about the vertex's own position so that float32 is enough.
struct Quadric {
  diagonal: vec3f,
  area: f32,
  // yz, zx and xy.
  mixed: vec3f,
  // Swept so far, under the volume cost.
  volume: f32,
  linear: vec3f,
  constant: f32,
}

struct Vertex {
  position: vec3f,
  kind: u32,
  quadric: Quadric,
}

struct State {
  head: u32,
  // The other end of the cheapest collapse, and the bits of its cost.
  partner: u32,
  key: u32,
  // Collapses up to this key have been refused. Once above zero it stays so, and marks the vertex as doubtful.
  floor: u32,
  // The cell while a cut is being made, and then the patch.
  region: u32,
  // Its place in the cell while a cut is being made, and then zero unless it is free to change, and any claim that holds it.
  status: u32,
  // The mean normal of the surface that it stands for, packed.
  @size(8) facing: u32,
}

struct Corner {
  vertex: u32,
  next: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
// kernels.ts makes writable just those that a source writes.
@group(0) @binding(1) var<storage, read> vertices: array<Vertex>;
@group(0) @binding(2) var<storage, read> states: array<State>;
@group(0) @binding(3) var<storage, read> corners: array<Corner>;
@group(0) @binding(4) var<storage, read> wedges: array<u32>;
// For each vertex: a weight in x, then for each channel the mean gradient and the value of its linear fit.
@group(0) @binding(5) var<storage, read> fields: array<vec4f>;

// Fixed when a kernel is compiled, so that a plain mesh pays nothing for them.
override CHANNEL_COUNT: u32;
override HAS_WEDGES: bool;
override HAS_PLANES: bool;
override USES_VOLUME: bool;

const NONE = 0xffffffffu;
const INTERIOR = 0u;
const ON_LINE = 1u;
const FIXED = 2u;
const STALE_KEY = 0xfffffffdu;
const BLOCKED_KEY = 0xfffffffeu;
const DEAD_KEY = 0xffffffffu;

fn squared(v: vec3f) -> f32 {
  return dot(v, v);
}

// The next corner of the same triangle, and the previous one.
fn otherCorners(corner: u32) -> vec2u {
  // Times the inverse of three, a multiple of three is under a third of 2^32, and one that leaves one is over two thirds.
  let third = corner * 0xaaaaaaabu;
  let isFirst = third <= 0x55555555u;
  let isLast = !isFirst & (third < 0xaaaaaaabu);
  return vec2u(select(corner + 1u, corner - 2u, isLast), select(corner - 1u, corner + 2u, isFirst));
}

// Both are NONE if the triangle is gone.
fn otherVertices(corner: u32) -> vec2u {
  let others = otherCorners(corner);
  return vec2u(corners[others.x].vertex, corners[others.y].vertex);
}

fn wedgeAt(corner: u32) -> u32 {
  if (!HAS_WEDGES) {
    return 0u;
  }
  return wedges[corner];
}

fn firstField(vertex: u32) -> u32 {
  return vertex * (CHANNEL_COUNT + 1u);
}

// Adds weight * (g . p + d)^2.
fn plusSquare(q: Quadric, weight: f32, g: vec3f, d: f32) -> Quadric {
  return Quadric(q.diagonal + weight * g * g, q.area, q.mixed + weight * g.yzx * g.zxy, q.volume, q.linear + weight * d * g, q.constant + weight * d * d);
}

fn plus(a: Quadric, b: Quadric) -> Quadric {
  return Quadric(a.diagonal + b.diagonal, a.area + b.area, a.mixed + b.mixed, a.volume + b.volume, a.linear + b.linear, a.constant + b.constant);
}

// The same quadric about a point that is p from its own. The new constant is the error there.
fn shifted(q: Quadric, p: vec3f) -> Quadric {
  let linear = q.diagonal * p + q.mixed.zxy * p.yzx + q.mixed.yzx * p.zxy + q.linear;
  return Quadric(q.diagonal, q.area, q.mixed, q.volume, linear, q.constant + dot(p, linear + q.linear));
}

// Spreads every bit over the word; mix32 in core/random.ts.
fn scramble(value: u32) -> u32 {
  let first = (value ^ (value >> 16u)) * 0x85ebca6bu;
  let second = (first ^ (first >> 13u)) * 0xc2b2ae35u;
  return second ^ (second >> 16u);
}
