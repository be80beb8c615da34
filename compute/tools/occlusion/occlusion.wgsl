// Z-buffers for a batch of views. A workgroup projects one block of points into one view.
// All phases share one entry point, so that they round a point's pixel and depth in the same way.

struct Params {
  firstTask: u32,
  phase: u32,
  keepsIndices: u32,
}

// Explained in projection.ts.
struct Projection {
  uRow: vec4f,
  vRow: vec4f,
  depthRow: vec4f,
  keyRow: vec4f,
  radialExcess: vec3f,
  radiusLimitSquared: f32,
  rational: vec3f,
  linearDepth: f32,
  tangential: vec2f,
  focal: vec2f,
  anchorRay: vec2f,
  anchor: vec2f,
  size: vec2f,
  keyBase: u32,
  firstPixel: u32,
  depthTolerance: f32,
  keyTolerance: f32,
}

struct Task {
  projection: u32,
  firstPoint: u32,
  pointCount: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> projections: array<Projection>;
@group(0) @binding(2) var<storage, read> tasks: array<Task>;
@group(0) @binding(3) var<storage, read> positions: array<f32>;
@group(0) @binding(4) var<storage, read> sourceIndices: array<u32>;
// These two hold complements, so that the least value is the greatest and a cleared pixel is empty.
@group(0) @binding(5) var<storage, read_write> nearestKeys: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> nearestIndices: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> viewCounts: array<atomic<u32>>;

// Core WGSL has no 64-bit atomic, so the nearest point takes two phases: its depth, then its index.
const DRAW_DEPTH = 0u;
const DRAW_INDEX = 1u;
const COUNT_NEAREST = 2u;
const COUNT_SURFACE = 3u;

const GROUP_SIZE = 64u;
const LINEAR_KEYS = 0x80000000u;

// The shift in pixels that the lens adds. It is small, so its rounding error is too.
fn distortion(view: Projection, ray: vec2f, r2: f32) -> vec2f {
  let powers = vec3f(r2, r2 * r2, r2 * r2 * r2);
  let radial = dot(view.radialExcess, powers) / (1.0 + dot(view.rational, powers));
  let tangential = 2.0 * ray.x * ray.y * view.tangential + view.tangential.yx * (r2 + 2.0 * ray * ray);
  return view.focal * (ray * radial + tangential);
}

// Grows with depth. Up to linearDepth it is 30 to 100 times as fine as a float32.
fn depthKey(view: Projection, depth: f32, keyOffset: f32) -> u32 {
  let linear = bitcast<u32>(bitcast<i32>(view.keyBase) + i32(floor(keyOffset)));
  // Rounding can carry a key just past either end of the linear range, where it wraps.
  let wrapped = select(0u, LINEAR_KEYS - 1u, depth > 0.5 * view.linearDepth);
  return select(LINEAR_KEYS | bitcast<u32>(depth), select(linear, wrapped, linear >= LINEAR_KEYS), depth < view.linearDepth);
}

@compute @workgroup_size(GROUP_SIZE)
fn projectBlocks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let task = tasks[params.firstTask + group.x];
  let view = projections[task.projection];
  let tolerance = select(vec2f(0.0), vec2f(view.depthTolerance, view.keyTolerance), params.phase == COUNT_SURFACE);

  for (var point = task.firstPoint + lane; point < task.firstPoint + task.pointCount; point += GROUP_SIZE) {
    let position = vec4f(positions[3u * point], positions[3u * point + 1u], positions[3u * point + 2u], 1.0);
    let depth = dot(view.depthRow, position);
    var isInside = depth > 0.0;
    var offset = vec2f(dot(view.uRow, position), dot(view.vRow, position)) / depth;
    if (view.radiusLimitSquared > 0.0) {
      let ray = offset / view.focal + view.anchorRay;
      let r2 = dot(ray, ray);
      isInside &= r2 <= view.radiusLimitSquared;
      offset += distortion(view, ray, r2);
    }
    let cell = floor(offset) + view.anchor;
    if (!(isInside & all(cell >= vec2f(0.0)) & all(cell < view.size))) {
      continue;
    }
    let pixel = view.firstPixel + u32(cell.y) * u32(view.size.x) + u32(cell.x);

    if (params.phase == COUNT_NEAREST) {
      if (atomicLoad(&nearestIndices[pixel]) == ~sourceIndices[point]) {
        atomicAdd(&viewCounts[point], 1u);
      }
      continue;
    }
    let key = ~depthKey(view, depth - depth * tolerance.x, dot(view.keyRow, position) - depth * tolerance.y);
    let nearestKey = atomicLoad(&nearestKeys[pixel]);
    if (key < nearestKey) {
      continue;
    }
    if (params.phase == COUNT_SURFACE) {
      atomicAdd(&viewCounts[point], 1u);
    } else if (params.phase == DRAW_INDEX) {
      atomicMax(&nearestIndices[pixel], ~sourceIndices[point]);
    } else if (key > nearestKey) {
      atomicMax(&nearestKeys[pixel], key);
      // The index that an earlier load left here belongs to a point that is now hidden.
      if (params.keepsIndices != 0u && nearestKey != 0u) {
        atomicStore(&nearestIndices[pixel], 0u);
      }
    }
  }
}
