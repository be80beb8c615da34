// Lists the items that are flagged, in order, once their flags have been scanned.

struct Params {
  count: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
// The flagged items before each, and after the last the number of them all.
@group(0) @binding(1) var<storage, read> places: array<u32>;
@group(0) @binding(2) var<storage, read_write> items: array<u32>;
@group(0) @binding(3) var<storage, read_write> groups: vec3u;

@compute @workgroup_size(64)
fn listFlagged(@builtin(global_invocation_id) id: vec3u) {
  if (id.x == 0u) {
    groups = vec3u(places[params.count], 1u, 1u);
  }
  if (id.x < params.count && places[id.x + 1u] > places[id.x]) {
    items[places[id.x]] = id.x;
  }
}
