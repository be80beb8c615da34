// Z-buffers for a batch of views; one-pass.wgsl or two-pass.wgsl keeps them. A workgroup projects one block of points
// into one view. All phases share one entry point, so that they round a point's pixel and depth in the same way.

struct Params {
  firstTask: u32,
  phase: u32,
}

// Explained in projection.ts.
struct Projection {
  uRow: vec4f,
  vRow: vec4f,
  depthRow: vec4f,
  keyRow: vec4f,
  anchorRay: vec2f,
  anchor: vec2f,
  size: vec2f,
  linearDepth: f32,
  keyBase: u32,
  firstCell: u32,
  firstPoint: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> projections: array<Projection>;
@group(0) @binding(2) var<storage, read> lenses: array<Lens>;
@group(0) @binding(3) var<storage, read> tasks: array<Task>;
@group(0) @binding(4) var<storage, read> positions: array<f32>;
@group(0) @binding(5) var<storage, read> sourceIndices: array<u32>;
// The z-buffers are bound as `pixels` to draw and as this to test, and a spare buffer as the other. A 64-bit atomic
// cannot be read, and on Direct3D reading any atomic is a write.
@group(0) @binding(8) var<storage, read> drawnPixels: array<u32>;

const TEST = 0u;
const LINEAR_KEYS = 0x80000000u;

// Grows with depth. Up to linearDepth it is 30 to 100 times as fine as a float32.
fn depthKey(view: Projection, depth: f32, keyOffset: f32) -> u32 {
  let linear = view.keyBase + bitcast<u32>(wide(floor(keyOffset)));
  // Rounding can carry a key just past either end of the linear range, where it wraps.
  let wrapped = select(0u, LINEAR_KEYS - 1u, depth > 0.5 * view.linearDepth);
  return select(LINEAR_KEYS | bitcast<u32>(depth), select(linear, wrapped, linear >= LINEAR_KEYS), depth < view.linearDepth);
}

// A tile of 32 x 16 fills a page of memory and 4 x 2 pixels fill a cache line, so a block of points touches few of either.
fn cellOf(pixel: vec2u, width: u32) -> u32 {
  let tile = (pixel.y >> 4u) * ((width + 31u) >> 5u) + (pixel.x >> 5u);
  return (tile << 9u) | ((pixel.y & 14u) << 5u) | ((pixel.x & 28u) << 1u) | ((pixel.y & 1u) << 2u) | (pixel.x & 3u);
}

struct Landing {
  cell: u32,
  key: u32,
  index: u32,
  isInside: bool,
}

// Complements of the key and the index make the least the greatest, and a cleared pixel empty.
fn landingOf(view: Projection, lens: Lens, task: Task, place: u32) -> Landing {
  let point = view.firstPoint + task.first + min(place, task.count - 1u);
  let position = vec4f(positions[3u * point], positions[3u * point + 1u], positions[3u * point + 2u], 1.0);
  let depth = dot(view.depthRow, position);
  var isInside = (depth > 0.0) & (place < task.count);
  var offset = vec2f(dot(view.uRow, position), dot(view.vRow, position)) * (1.0 / depth);
  var ray = offset * (1.0 / lens.focal) + view.anchorRay;
  isInside &= (lens.radiusLimitSquared == 0.0) | (dot(ray, ray) <= lens.radiusLimitSquared);
  if (lens.isFisheye != 0u) {
    ray = bent(ray);
    offset = (ray - view.anchorRay) * lens.focal;
  }
  let pixel = floor(offset + distortion(lens, ray)) + view.anchor;
  isInside &= all(pixel >= vec2f(0.0)) & all(pixel < view.size);
  let cell = view.firstCell + cellOf(whole2(pixel), whole(view.size.x));
  return Landing(cell, ~depthKey(view, depth, dot(view.keyRow, position)), ~sourceIndices[point], isInside);
}

fn isNearest(landing: Landing) -> u32 {
  return u32(landing.isInside & (drawnPixels[2u * select(0u, landing.cell, landing.isInside)] == landing.index));
}

fn drawIfInside(landing: Landing) {
  if (landing.isInside) {
    draw(landing.cell, landing.key, landing.index);
  }
}

// Four points at a time, so that one's arithmetic fills another's waits.
@compute @workgroup_size(LANES)
fn projectBlocks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let task = tasks[params.firstTask + group.x];
  let view = projections[task.pair];
  let lens = lenses[task.pair];

  var answer = 0u;
  for (var step = 0u; step < LANES; step += 4u) {
    let place = LANES * step + lane;
    let a = landingOf(view, lens, task, place);
    let b = landingOf(view, lens, task, place + LANES);
    let c = landingOf(view, lens, task, place + 2u * LANES);
    let d = landingOf(view, lens, task, place + 3u * LANES);
    if (params.phase == TEST) {
      answer |= (isNearest(a) | (isNearest(b) << 1u) | (isNearest(c) << 2u) | (isNearest(d) << 3u)) << step;
    } else {
      drawIfInside(a);
      drawIfInside(b);
      drawIfInside(c);
      drawIfInside(d);
    }
  }
  if (params.phase == TEST) {
    writeMask(task, lane, answer);
  }
}
