// Sets the voxels whose centres the surface winds round. The thread of a ray's first crossing takes the whole ray,
// and no other ray shares its words.

struct Params {
  first: u32,
  end: u32,
  count: u32,
  // The ray of key zero, counted from the part's first.
  firstRay: u32,
  raysAlongY: u32,
  rayShift: u32,
  width: u32,
  bricksAlongY: u32,
  slabWords: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
// Sorted. From the high bits down: the ray, the first voxel past the crossing, and whether the ray enters there.
@group(0) @binding(1) var<storage, read> keys: array<u32>;
@group(0) @binding(2) var<storage, read_write> grid: array<u32>;

fn setRun(row: u32, start: u32, end: u32) {
  if (start >= end) {
    return;
  }
  let stride = params.bricksAlongY << 10u;
  let last = row + stride * ((end - 1u) >> 5u);
  let firstWord = row + stride * (start >> 5u);
  let firstBits = 0xffffffffu << (start & 31u);
  let lastBits = 0xffffffffu >> (31u - ((end - 1u) & 31u));
  grid[firstWord] |= select(firstBits, firstBits & lastBits, firstWord == last);
  for (var at = firstWord + stride; at <= last; at += stride) {
    grid[at] = select(0xffffffffu, lastBits, at == last);
  }
}

@compute @workgroup_size(64)
fn fillRays(@builtin(global_invocation_id) id: vec3u) {
  let first = params.first + id.x;
  if (first >= params.end) {
    return;
  }
  let ray = keys[first] >> params.rayShift;
  if (first > 0u && keys[first - 1u] >> params.rayShift == ray) {
    return;
  }
  let z = (params.firstRay + ray) / params.raysAlongY;
  let y = params.firstRay + ray - z * params.raysAlongY;
  let row = (z >> 5u) * params.slabWords + ((y >> 5u) << 10u) + ((z & 31u) << 5u) + (y & 31u);
  var winding = 0;
  var start = 0u;
  for (var i = first; i < params.count && keys[i] >> params.rayShift == ray; i++) {
    let x = (keys[i] & ((1u << params.rayShift) - 1u)) >> 1u;
    start = select(start, x, winding == 0);
    winding += 2 * i32(keys[i] & 1u) - 1;
    if (winding == 0) {
      setRun(row, start, x);
    }
  }
  // The mesh goes on past the grid.
  if (winding != 0) {
    setRun(row, start, params.width);
  }
}
