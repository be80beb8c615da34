// Z-buffers for a batch of views. 32 threads project one block of points into one view, 32 points each.
// All phases share one entry point, so that they round a point's pixel and depth in the same way.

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
  firstWord: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> projections: array<Projection>;
@group(0) @binding(2) var<storage, read> lenses: array<Lens>;
@group(0) @binding(3) var<storage, read> tasks: array<Task>;
@group(0) @binding(4) var<storage, read> positions: array<f32>;
@group(0) @binding(5) var<storage, read> sourceIndices: array<u32>;
// These two hold complements, so that the least value is the greatest and a cleared pixel is empty.
@group(0) @binding(6) var<storage, read_write> nearestKeys: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> nearestIndices: array<atomic<u32>>;
@group(0) @binding(8) var<storage, read_write> masks: array<u32>;

// Core WGSL has no 64-bit atomic, so the nearest point takes two phases: its depth, then its index.
const DRAW_DEPTH = 0u;
const DRAW_INDEX = 1u;
const TEST = 2u;

const LINEAR_KEYS = 0x80000000u;

// Grows with depth. Up to linearDepth it is 30 to 100 times as fine as a float32.
fn depthKey(view: Projection, depth: f32, keyOffset: f32) -> u32 {
  let linear = bitcast<u32>(bitcast<i32>(view.keyBase) + i32(floor(keyOffset)));
  // Rounding can carry a key just past either end of the linear range, where it wraps.
  let wrapped = select(0u, LINEAR_KEYS - 1u, depth > 0.5 * view.linearDepth);
  return select(LINEAR_KEYS | bitcast<u32>(depth), select(linear, wrapped, linear >= LINEAR_KEYS), depth < view.linearDepth);
}

@compute @workgroup_size(32)
fn projectBlocks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let task = tasks[params.firstTask + group.x];
  let view = projections[task.pair];
  let lens = lenses[task.pair];
  let first = view.firstPoint + task.first + 32u * lane;
  let end = min(first + 32u, view.firstPoint + task.first + task.count);

  var mask = 0u;
  for (var point = first; point < end; point++) {
    let position = vec4f(positions[3u * point], positions[3u * point + 1u], positions[3u * point + 2u], 1.0);
    let depth = dot(view.depthRow, position);
    var isInside = depth > 0.0;
    var offset = vec2f(dot(view.uRow, position), dot(view.vRow, position)) / depth;
    if (lens.radiusLimitSquared > 0.0) {
      var ray = offset / lens.focal + view.anchorRay;
      isInside &= dot(ray, ray) <= lens.radiusLimitSquared;
      if (lens.isFisheye != 0u) {
        ray = bent(ray);
        offset = (ray - view.anchorRay) * lens.focal;
      }
      offset += distortion(lens, ray);
    }
    let cell = floor(offset) + view.anchor;
    if (!(isInside & all(cell >= vec2f(0.0)) & all(cell < view.size))) {
      continue;
    }
    let pixel = view.firstCell + u32(cell.y) * u32(view.size.x) + u32(cell.x);

    if (params.phase == TEST) {
      mask |= u32(atomicLoad(&nearestIndices[pixel]) == ~sourceIndices[point]) << (point - first);
      continue;
    }
    let key = ~depthKey(view, depth, dot(view.keyRow, position));
    let nearestKey = atomicLoad(&nearestKeys[pixel]);
    if (key < nearestKey) {
      continue;
    }
    if (params.phase == DRAW_INDEX) {
      atomicMax(&nearestIndices[pixel], ~sourceIndices[point]);
    } else if (key > nearestKey) {
      atomicMax(&nearestKeys[pixel], key);
      // The index that an earlier load left here belongs to a point that is now hidden.
      if (nearestKey != 0u) {
        atomicStore(&nearestIndices[pixel], 0u);
      }
    }
  }
  if (mask != 0u) {
    masks[view.firstWord + task.first / 32u + lane] = mask;
  }
}
