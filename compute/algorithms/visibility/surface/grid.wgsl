// Grids of inverse depth: what drawing and testing share, whether the occluder is surfels or triangles.

struct Params {
  firstTask: u32,
  // How far apart the masks of seen points and of the two clearance bits lie.
  maskWords: u32,
}

// Explained in projection.ts.
struct Projection {
  eye: vec3f,
  step: f32,
  toColumn: vec3f,
  pointRadius: f32,
  toRow: vec3f,
  columns: u32,
  toDepth: vec3f,
  firstRow: f32,
  firstRay: vec3f,
  endRow: f32,
  perColumn: vec3f,
  face: u32,
  perRow: vec3f,
  firstCell: u32,
  right: vec3f,
  firstPoint: u32,
  down: vec3f,
  firstElement: u32,
  forward: vec3f,
  firstWord: u32,
  inner: vec4f,
  topRow: f32,
  bottomRow: f32,
  ring: f32,
  deviation: f32,
}

// Explained in tolerances.ts.
override ROUNDING: f32;
override EDGE_ON: f32;
override MAX_SLANT: f32;
override MAX_SLOPE: f32;
override POINT_RADII: f32;
override EDGE_SLOPE: f32;
override RIM_CELLS: f32;
override OTHER_SLOPE: f32;
override OTHER_SLANT: f32;
override FLAT_COSINE: f32;
override SEAM: f32;
override CREASE_CELLS: f32;
override WITH_CLEARANCE: u32;

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> projections: array<Projection>;
@group(0) @binding(2) var<storage, read> tasks: array<Task>;
// The bits of a positive float32 are in the same order as its value.
@group(0) @binding(4) var<storage, read_write> drawnCells: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read> cells: array<f32>;
@group(0) @binding(6) var<storage, read> lenses: array<Lens>;
@group(0) @binding(7) var<storage, read> positions: array<f32>;

const FAR = 1e30;

fn homogeneous(view: Projection, offset: vec3f) -> vec3f {
  return vec3f(dot(view.toColumn, offset), dot(view.toRow, offset), dot(view.toDepth, offset));
}

// Multiplies (column, row, 1) to give a plane's inverse depth, times its distance from the eye.
fn slopesOf(view: Projection, normal: vec3f) -> vec3f {
  return vec3f(dot(normal, view.perColumn), dot(normal, view.perRow), dot(normal, view.firstRay));
}

// Four sides of a convex shape, as the columns that they allow in each row.
struct Sides {
  slope: vec4f,
  left: vec4f,
  right: vec4f,
}

// Inside is where a · column + b · row + c is positive. Such a side is a plane through the eye, so a shape that reaches
// behind the eye needs no clipping. Each is moved out by `widening` cells.
fn sidesOf(a: vec4f, b: vec4f, c: vec4f, widening: f32) -> Sides {
  let least = 1e-9 * abs(b) + 1e-20;
  let across = select(a, least, abs(a) < least);
  let each = -1.0 / across;
  let start = (c + widening * (abs(a) + abs(b))) * each;
  let isLeft = across > vec4f(0.0);
  return Sides(b * each, select(vec4f(-FAR), start, isLeft), select(start, vec4f(FAR), isLeft));
}

fn raise(cell: u32, key: u32, drawn: u32) {
  if (key > drawn) {
    atomicMax(&drawnCells[cell], key);
  }
}

// Draws one stripe of a shape that lies within `rows`, and is no nearer than `nearest`.
fn fill(view: Projection, task: Task, rows: vec2f, some: Sides, others: Sides, inverseDepth: vec3f, nearest: f32) {
  let stripes = f32(task.detail & 0xffffu);
  let lastRow = min(rows.y, view.bottomRow);
  let lastColumn = f32(view.columns - 1u);
  for (var row = max(ceil(rows.x), view.topRow) + f32(task.detail >> 16u); row <= lastRow; row += stripes) {
    let lefts = max(some.left + some.slope * row, others.left + others.slope * row);
    let rights = min(some.right + some.slope * row, others.right + others.slope * row);
    let last = min(min(min(rights.x, rights.y), min(rights.z, rights.w)), lastColumn);
    let rowStart = view.firstCell + whole(row - view.topRow) * view.columns;
    let rowDepth = inverseDepth.y * row + inverseDepth.z;
    // Four cells at a time, so that their reads overlap.
    for (var column = ceil(max(max(max(lefts.x, lefts.y), max(lefts.z, lefts.w)), 0.0)); column <= last; column += 4.0) {
      let columns = column + vec4f(0.0, 1.0, 2.0, 3.0);
      let values = min(max(vec4f(0.0), inverseDepth.x * columns + rowDepth), vec4f(nearest));
      let keys = bitcast<vec4u>(select(vec4f(0.0), values, columns <= vec4f(last))) & vec4u(0x7fffffffu);
      let at = rowStart + whole(column);
      // A look first spares a software adapter many atomics. On Direct3D the look would be one itself.
      var drawn = vec4u(0u);
      if (SHARES_CORES) {
        drawn = vec4u(atomicLoad(&drawnCells[at]), atomicLoad(&drawnCells[at + 1u]), atomicLoad(&drawnCells[at + 2u]), atomicLoad(&drawnCells[at + 3u]));
      }
      raise(at, keys.x, drawn.x);
      raise(at + 1u, keys.y, drawn.y);
      raise(at + 2u, keys.z, drawn.z);
      raise(at + 3u, keys.w, drawn.w);
    }
  }
}

fn faceOf(ray: vec2f) -> u32 {
  let side = select(select(5u, 4u, ray.y > 0.0), select(3u, 2u, ray.x > 0.0), abs(ray.x) >= abs(ray.y));
  return select(side, 1u, all(abs(ray) <= vec2f(1.0)));
}

fn rayOf(view: Projection, offset: vec3f) -> vec2f {
  return vec2f(dot(view.right, offset), dot(view.down, offset)) / dot(view.forward, offset);
}

fn isInPhoto(view: Projection, lens: Lens, offset: vec3f) -> bool {
  var ray = rayOf(view, offset);
  let isInside = dot(view.forward, offset) > 0.0 && (lens.radiusLimitSquared == 0.0 || dot(ray, ray) <= lens.radiusLimitSquared);
  if (lens.isFisheye != 0u) {
    ray = bent(ray);
  }
  let pixel = lens.focal * ray + lens.principal + distortion(lens, ray);
  return isInside & all(pixel >= vec2f(0.0)) & all(pixel < lens.size);
}

fn cellAt(view: Projection, cell: vec2f) -> u32 {
  return view.firstCell + whole(cell.y - view.topRow) * view.columns + whole(cell.x);
}

// Where a point lands among the cells.
struct Landing {
  isInside: bool,
  // The first of the four cells around it, and how far it is towards the last.
  cell: vec2f,
  within: vec2f,
  perDepth: f32,
  // The inverse depths of the four, times the point's depth: above one is in front of it.
  drawn: vec4f,
}

// `measured` decides whether a point is in the photo, and `tested` is the same point without its noise.
fn land(view: Projection, pair: u32, measured: vec3f, tested: vec3f) -> Landing {
  let projected = homogeneous(view, tested);
  let perDepth = 1.0 / projected.z;
  let place = projected.xy * perDepth;
  let cell = floor(place);
  var isInside = (projected.z > 0.0) & all(cell >= vec2f(0.0, view.firstRow)) & all(cell < vec2f(f32(view.columns - 1u), view.endRow));
  if (isInside & !(all(cell > view.inner.xy) & all(cell + 1.0 < view.inner.zw))) {
    isInside = (view.face == 0u || view.face == faceOf(rayOf(view, tested))) && isInPhoto(view, lenses[pair], measured);
  }
  let at = select(0u, cellAt(view, cell), isInside);
  let drawn = vec4f(cells[at], cells[at + 1u], cells[at + view.columns], cells[at + view.columns + 1u]);
  return Landing(isInside, cell, place - cell, perDepth, drawn * projected.z);
}

// Inverse depth is linear on a plane, so the cells a step to either side add up to twice the one between.
fn hasEdge(view: Projection, landing: Landing, step: vec2f, lift: f32) -> bool {
  let low = vec2f(0.0, view.topRow);
  let high = vec2f(f32(view.columns - 1u), view.bottomRow);
  let sum = cells[cellAt(view, clamp(landing.cell + step, low, high))] + cells[cellAt(view, clamp(landing.cell - step, low, high))];
  return abs(sum / landing.perDepth - 2.0 * landing.drawn.x) > EDGE_SLOPE * (length(step) * view.step + lift);
}

// Zero for a point that is not seen. Otherwise bit 0 is set, and the next two hold its clearance.
fn answerFor(view: Projection, landing: Landing, isSeen: bool, lift: f32) -> u32 {
  var answer = u32(isSeen);
  if (WITH_CLEARANCE != 0u && isSeen) {
    let r = view.ring;
    let isNear = hasEdge(view, landing, vec2f(r, 0.0), lift) | hasEdge(view, landing, vec2f(0.0, r), lift);
    let isMidway = hasEdge(view, landing, vec2f(2.0 * r), lift) | hasEdge(view, landing, vec2f(2.0 * r, -2.0 * r), lift);
    let isFar = hasEdge(view, landing, vec2f(4.0 * r, 0.0), lift) | hasEdge(view, landing, vec2f(0.0, 4.0 * r), lift);
    answer = select(select(select(7u, 5u, isFar), 3u, isMidway), 1u, isNear);
  }
  return answer;
}

fn positionOf(point: u32) -> vec3f {
  return vec3f(positions[3u * point], positions[3u * point + 1u], positions[3u * point + 2u]);
}

// `answerOf` is in the occluder's own source.
@compute @workgroup_size(LANES)
fn testPoints(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  var task = tasks[params.firstTask + group.x];
  let view = projections[task.pair];
  var bits = vec3u(0u);
  for (var step = 0u; step < LANES; step++) {
    let place = LANES * step + lane;
    let answer = select(0u, answerOf(view, task.pair, view.firstPoint + task.first + min(place, task.count - 1u)), place < task.count);
    bits |= ((vec3u(answer) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) << vec3u(step);
  }
  writeMask(task, lane, bits.x);
  if (WITH_CLEARANCE != 0u) {
    for (var bit = 1u; bit < 3u; bit++) {
      task.detail += params.maskWords;
      workgroupBarrier();
      writeMask(task, lane, bits[bit]);
    }
  }
}
