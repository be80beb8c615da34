// Exclusive prefix sums. A thread takes a whole run of values, so no barrier is needed.

struct Params {
  count: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> values: array<u32>;
@group(0) @binding(2) var<storage, read_write> runTotals: array<u32>;

const RUN = 32u;

// Sums stick at the largest u32, so that the caller can tell an overflow from a result.
fn addSaturating(a: u32, b: u32) -> u32 {
  return a + min(b, ~a);
}

@compute @workgroup_size(64)
fn sumRuns(@builtin(global_invocation_id) id: vec3u) {
  if (id.x * RUN >= params.count) {
    return;
  }
  var sum = 0u;
  for (var i = id.x * RUN; i < min(params.count, (id.x + 1u) * RUN); i++) {
    sum = addSaturating(sum, values[i]);
  }
  runTotals[id.x] = sum;
}

// By now runTotals holds the sum of all runs before each, unless there is only one run.
@compute @workgroup_size(64)
fn scanRuns(@builtin(global_invocation_id) id: vec3u) {
  if (id.x * RUN >= params.count) {
    return;
  }
  var sum = select(0u, runTotals[id.x], id.x > 0u);
  for (var i = id.x * RUN; i < min(params.count, (id.x + 1u) * RUN); i++) {
    let value = values[i];
    values[i] = sum;
    sum = addSaturating(sum, value);
  }
}
