// The least, the greatest and the sum of each segment of a list. A thread takes a whole segment.

struct Params {
  // In fours of values.
  first: u32,
  segmentLength: u32,
  segments: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> values: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> totals: array<vec3u>;

@compute @workgroup_size(64)
fn reduceSegments(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.segments) {
    return;
  }
  var least = vec4u(0xffffffffu);
  var greatest = vec4u(0u);
  var sum = vec4u(0u);
  let start = params.first + id.x * params.segmentLength;
  for (var i = 0u; i < params.segmentLength; i++) {
    let four = values[start + i];
    least = min(least, four);
    greatest = max(greatest, four);
    sum += four;
  }
  let lower = min(least.xy, least.zw);
  let higher = max(greatest.xy, greatest.zw);
  totals[id.x] = vec3u(min(lower.x, lower.y), max(higher.x, higher.y), dot(sum, vec4u(1u)));
}
