// Lists where rays through voxel centres meet triangles; follows exact-products.wgsl. A thread takes one row of
// rays across one triangle, so large triangles are shared among many threads. crossing-finder.ts has the layouts.

struct Params {
  first: u32,
  end: u32,
  capacity: u32,
  // For keys alone.
  firstZ: u32,
  raysAlongY: u32,
  rayShift: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> corners: array<i32>;
@group(0) @binding(2) var<storage, read> rows: array<u32>;
// It goes on counting past the capacity, which tells the host to try fewer rows.
@group(0) @binding(3) var<storage, read_write> count: atomic<u32>;
@group(0) @binding(4) var<storage, read_write> crossings: array<u32>;

// Whether a crossing is written as the one word that fill.wgsl takes.
override AS_KEYS = false;

const VOXEL = 4096;
const HALF_VOXEL = 2048;

fn loadCorners(at: u32) -> vec3i {
  return vec3i(corners[at], corners[at + 3u], corners[at + 6u]);
}

// For each edge, the first ray of the row that is at or past it along u. Floats find the nearest ray, and exact
// products say which side of the edge that lies on.
fn firstRaysPast(u: vec3i, v: vec3i, rowV: i32) -> vec3i {
  let run = u.yzx - u;
  let rise = v.yzx - v;
  let cut = vec3f(u) + vec3f(run) * clamp(vec3f(rowV - v) / vec3f(select(rise, vec3i(1), rise == vec3i(0))), vec3f(0.0), vec3f(1.0));
  let nearest = vec3i(whole3(floor(cut / f32(VOXEL))));
  let lead = differenceOfProducts(nearest * VOXEL + HALF_VOXEL - u, rise, run, rowV - v) * vec3f(sign(rise));
  return nearest + vec3i(lead < vec3f(0.0));
}

@compute @workgroup_size(64)
fn crossRows(@builtin(global_invocation_id) id: vec3u) {
  let item = rows[min(params.first + id.x, params.end - 1u)];
  let triangle = item >> 12u;
  let row = item & 4095u;
  let w = loadCorners(9u * triangle);
  let u = loadCorners(9u * triangle + 1u);
  let v = loadCorners(9u * triangle + 2u);
  let rowV = i32(row) * VOXEL + HALF_VOXEL;

  let isCut = (vec3i(rowV) < v) != (vec3i(rowV) < v.yzx);
  let cuts = firstRaysPast(u, v, rowV);
  let one = select(cuts.y, cuts.x, isCut.x);
  let other = select(cuts.y, cuts.z, isCut.z);
  let rays = select(0u, u32(abs(one - other)), params.first + id.x < params.end);
  let turn = turnFor(rays);
  var first = 0u;
  if (turn.isFirst && turn.total > 0u) {
    first = atomicAdd(&count, turn.total);
  }
  let start = fromFirst(first) + turn.before;
  if (start + rays > params.capacity) {
    return;
  }
  for (var ray = 0u; ray < rays; ray++) {
    let column = min(one, other) + i32(ray);
    let du = u - (column * VOXEL + HALF_VOXEL);
    let dv = v - rowV;
    // Twice the areas opposite each corner. They share a sign, so their sum loses nothing.
    let weights = differenceOfProducts(du.yzx, dv.zxy, dv.yzx, du.zxy);
    let area = weights.x + weights.y + weights.z;
    let depth = w.x + wide(floor(dot(weights, vec3f(w - w.x)) / area + 0.5));
    let within = u32(clamp(depth, min(w.x, min(w.y, w.z)), max(w.x, max(w.y, w.z))));
    if (AS_KEYS) {
      let firstCentre = (within + u32(HALF_VOXEL) - 1u) >> 12u;
      let rayIndex = u32(column) + params.raysAlongY * (row - params.firstZ);
      crossings[start + ray] = (rayIndex << params.rayShift) | (firstCentre << 1u) | u32(area < 0.0);
    } else {
      let at = 3u * (start + ray);
      crossings[at] = u32(column) | (row << 12u);
      crossings[at + 1u] = 2u * within + u32(area < 0.0);
      crossings[at + 2u] = triangle;
    }
  }
}
