// One pass of a radix sort. A thread takes a whole run of keys, which keeps the pass stable with no barrier.

struct Params {
  count: u32,
  runs: u32,
  shift: u32,
  mask: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> keys: array<u32>;
// For each digit and then each run, the number of keys; after the scan, where they go.
@group(0) @binding(2) var<storage, read_write> places: array<u32>;
@group(0) @binding(3) var<storage, read_write> sorted: array<u32>;

const RUN = 1024u;

fn slotOf(key: u32, run: u32) -> u32 {
  return ((key >> params.shift) & params.mask) * params.runs + run;
}

@compute @workgroup_size(64)
fn countDigits(@builtin(global_invocation_id) id: vec3u) {
  for (var i = id.x * RUN; i < min(params.count, (id.x + 1u) * RUN); i++) {
    places[slotOf(keys[i], id.x)] += 1u;
  }
}

@compute @workgroup_size(64)
fn moveKeys(@builtin(global_invocation_id) id: vec3u) {
  for (var i = id.x * RUN; i < min(params.count, (id.x + 1u) * RUN); i++) {
    let key = keys[i];
    let slot = slotOf(key, id.x);
    let place = places[slot];
    places[slot] = place + 1u;
    sorted[place] = key;
  }
}
