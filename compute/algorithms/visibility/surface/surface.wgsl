// Draws a cloud's patches into grids of inverse depth, and tests its points against them.

struct Params {
  firstTask: u32,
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
  firstPatch: u32,
  forward: vec3f,
  firstWord: u32,
  inner: vec4f,
}

// Explained in patches/patch.ts.
struct Patch {
  normal: vec3f,
  offset: f32,
  centre: vec3f,
  thickness: f32,
  corners: array<f32, 24>,
}

// Explained in depth-grids.ts.
override LIFT: f32;
override ROUNDING: f32;
override EDGE_ON: f32;
override MAX_SLANT: f32;
override MAX_SLOPE: f32;
override POINT_RADII: f32;

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> projections: array<Projection>;
@group(0) @binding(2) var<storage, read> tasks: array<Task>;
@group(0) @binding(3) var<storage, read> patches: array<Patch>;
// The bits of a positive float32 are in the same order as its value.
@group(0) @binding(4) var<storage, read_write> drawnCells: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read> cells: array<f32>;
@group(0) @binding(6) var<storage, read> lenses: array<Lens>;
@group(0) @binding(7) var<storage, read> positions: array<f32>;
// Two points to a word.
@group(0) @binding(8) var<storage, read> patchOf: array<u32>;

const FAR = 1e30;

fn homogeneous(view: Projection, offset: vec3f) -> vec3f {
  return vec3f(dot(view.toColumn, offset), dot(view.toRow, offset), dot(view.toDepth, offset));
}

// Multiplies (column, row, 1) to give a plane's inverse depth, times its distance from the eye.
fn slopesOf(view: Projection, normal: vec3f) -> vec3f {
  return vec3f(dot(normal, view.perColumn), dot(normal, view.perRow), dot(normal, view.firstRay));
}

// Four of a patch's sides, as the columns that they allow in each row.
struct Sides {
  slope: vec4f,
  left: vec4f,
  right: vec4f,
}

// A side is the plane through the eye and two corners, so one that reaches behind the eye needs no clipping.
fn sidesOf(a: vec3f, b: vec3f, c: vec3f, d: vec3f, e: vec3f, facing: f32) -> Sides {
  let planes = transpose(mat4x3f(cross(a, b - a), cross(b, c - b), cross(c, d - c), cross(d, e - d)) * facing);
  let isSide = (planes[0] != vec4f(0.0)) | (planes[1] != vec4f(0.0));
  let least = 1e-9 * abs(planes[1]) + 1e-20;
  let across = select(planes[0], least, abs(planes[0]) < least);
  let start = -planes[2] / across;
  let isLeft = across > vec4f(0.0);
  return Sides(-planes[1] / across, select(vec4f(-FAR), start, isSide & isLeft), select(vec4f(FAR), start, isSide & !isLeft));
}

fn cornerOf(view: Projection, index: u32, corner: u32, scale: f32) -> vec3f {
  let corners = &patches[index].corners;
  let position = vec3f((*corners)[3u * corner], (*corners)[3u * corner + 1u], (*corners)[3u * corner + 2u]);
  return homogeneous(view, (position - view.eye) * scale);
}

fn rowsOf(corner: vec3f) -> vec2f {
  return select(vec2f(FAR), vec2f(-corner.y, corner.y) / corner.z, corner.z > 0.0);
}

fn raise(cell: u32, key: u32, drawn: u32) {
  if (key > drawn) {
    atomicMax(&drawnCells[cell], key);
  }
}

// One thread draws one stripe of one patch.
@compute @workgroup_size(64)
fn drawPatches(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let task = tasks[params.firstTask + group.x];
  if (lane >= task.count) {
    return;
  }
  let view = projections[task.pair];
  let index = view.firstPatch + task.first + lane;
  let normal = patches[index].normal;
  let toCentre = patches[index].centre - view.eye;
  let range = abs(toCentre.x) + abs(toCentre.y) + abs(toCentre.z);

  var inverseDepth: vec3f;
  var rows: vec2f;
  var near: Sides;
  var far: Sides;
  if (all(normal == vec3f(0.0))) {
    let centre = homogeneous(view, toCentre);
    if (!(centre.z > 0.0)) {
      return;
    }
    inverseDepth = vec3f(0.0, 0.0, 1.0 / centre.z);
    let cell = centre.xy / centre.z;
    rows = cell.y + vec2f(-view.pointRadius, view.pointRadius);
    near = Sides(vec4f(0.0), vec4f(cell.x - view.pointRadius), vec4f(cell.x + view.pointRadius));
    far = near;
  } else {
    let distance = patches[index].offset - dot(normal, view.eye);
    let scale = 1.0 / range;
    let a = cornerOf(view, index, 0u, scale);
    let b = cornerOf(view, index, 1u, scale);
    let c = cornerOf(view, index, 2u, scale);
    let d = cornerOf(view, index, 3u, scale);
    let e = cornerOf(view, index, 4u, scale);
    let f = cornerOf(view, index, 5u, scale);
    let g = cornerOf(view, index, 6u, scale);
    let h = cornerOf(view, index, 7u, scale);
    let deepest = max(max(max(a.z, b.z), max(c.z, d.z)), max(max(e.z, f.z), max(g.z, h.z)));
    if (!(abs(distance) > EDGE_ON * range && deepest > 0.0)) {
      return;
    }
    let span = max(max(max(rowsOf(a), rowsOf(b)), max(rowsOf(c), rowsOf(d))), max(max(rowsOf(e), rowsOf(f)), max(rowsOf(g), rowsOf(h))));
    rows = vec2f(-span.x, span.y);
    near = sidesOf(a, b, c, d, e, sign(distance));
    far = sidesOf(e, f, g, h, a, sign(distance));
    // It is drawn at the back of its thickness.
    let pushed = 1.0 + patches[index].thickness * min(1.0 / abs(distance), MAX_SLANT / range);
    inverseDepth = slopesOf(view, normal) / (distance * pushed);
  }

  let stripes = f32(task.detail & 0xffffu);
  let lastRow = min(rows.y, view.endRow);
  let lastColumn = f32(view.columns - 1u);
  for (var row = max(ceil(rows.x), view.firstRow) + f32(task.detail >> 16u); row <= lastRow; row += stripes) {
    let lefts = max(near.left + near.slope * row, far.left + far.slope * row);
    let rights = min(near.right + near.slope * row, far.right + far.slope * row);
    let last = min(min(min(rights.x, rights.y), min(rights.z, rights.w)), lastColumn);
    let rowStart = view.firstCell + whole(row - view.firstRow) * view.columns;
    let rowDepth = inverseDepth.y * row + inverseDepth.z;
    // Four cells at a time, so that their reads overlap.
    for (var column = ceil(max(max(max(lefts.x, lefts.y), max(lefts.z, lefts.w)), 0.0)); column <= last; column += 4.0) {
      let columns = column + vec4f(0.0, 1.0, 2.0, 3.0);
      let keys = bitcast<vec4u>(select(vec4f(0.0), max(vec4f(0.0), inverseDepth.x * columns + rowDepth), columns <= vec4f(last))) & vec4u(0x7fffffffu);
      let at = rowStart + whole(column);
      let drawn = vec4u(atomicLoad(&drawnCells[at]), atomicLoad(&drawnCells[at + 1u]), atomicLoad(&drawnCells[at + 2u]), atomicLoad(&drawnCells[at + 3u]));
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

fn isInPhoto(view: Projection, lens: Lens, offset: vec3f) -> bool {
  let depth = dot(view.forward, offset);
  var ray = vec2f(dot(view.right, offset), dot(view.down, offset)) / depth;
  var isInside = depth > 0.0 && (view.face == 0u || view.face == faceOf(ray));
  isInside &= lens.radiusLimitSquared == 0.0 || dot(ray, ray) <= lens.radiusLimitSquared;
  if (lens.isFisheye != 0u) {
    ray = bent(ray);
  }
  let pixel = lens.focal * ray + lens.principal + distortion(lens, ray);
  return isInside & all(pixel >= vec2f(0.0)) & all(pixel < lens.size);
}

// A point is hidden if any of the four cells around it is nearer than both the point and its own plane at that cell,
// by more than its patch's thickness.
fn isSeen(view: Projection, task: Task, place: u32) -> u32 {
  let point = view.firstPoint + task.first + min(place, task.count - 1u);
  let offset = vec3f(positions[3u * point], positions[3u * point + 1u], positions[3u * point + 2u]) - view.eye;
  let projected = homogeneous(view, offset);
  let depth = projected.z;
  let perDepth = 1.0 / depth;
  let cell = floor(projected.xy * perDepth);
  var isInside = (place < task.count) & (depth > 0.0) & all(cell >= vec2f(0.0, view.firstRow)) & all(cell < vec2f(f32(view.columns - 1u), view.endRow));
  if (isInside & !(all(cell > view.inner.xy) & all(cell + 1.0 < view.inner.zw))) {
    isInside = isInPhoto(view, lenses[task.pair], offset);
  }
  let at = select(0u, view.firstCell + whole(cell.y - view.firstRow) * view.columns + whole(cell.x), isInside);
  let drawn = vec4f(cells[at], cells[at + 1u], cells[at + view.columns], cells[at + view.columns + 1u]) * depth;

  let index = view.firstPatch + ((patchOf[point / 2u] >> (16u * (point % 2u))) & 0xffffu);
  let normal = patches[index].normal;
  let lift = LIFT * patches[index].thickness * perDepth + ROUNDING;
  let distance = (patches[index].offset - dot(normal, view.eye)) * perDepth;
  let slopes = slopesOf(view, normal) * select(1.0, -1.0, distance < 0.0);
  let own = dot(slopes, vec3f(cell, 1.0)) + vec4f(0.0, slopes.x, slopes.y, slopes.x + slopes.y);
  let isLone = all(normal == vec3f(0.0));
  let reach = MAX_SLANT * lift + select(MAX_SLOPE, POINT_RADII * view.pointRadius, isLone) * view.step;
  let isPastReach = max(max(drawn.x, drawn.y), max(drawn.z, drawn.w)) * max(0.5, 1.0 - reach) > 1.0;
  let isBeforePlane = drawn * (abs(distance) - lift * min(1.0, MAX_SLANT * abs(distance))) > max(own, vec4f(abs(distance)));
  return u32(isInside & !(isPastReach | any(isBeforePlane)));
}

@compute @workgroup_size(LANES)
fn testPoints(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let task = tasks[params.firstTask + group.x];
  let view = projections[task.pair];
  var answer = 0u;
  for (var step = 0u; step < LANES; step++) {
    answer |= isSeen(view, task, LANES * step + lane) << step;
  }
  writeMask(task, lane, answer);
}
