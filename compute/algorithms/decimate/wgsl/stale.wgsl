// Lists what is to be costed, and then the keys; follows lists.wgsl.

@group(0) @binding(7) var<storage, read_write> marks: array<u32>;
// Ordinary ones, then doubtful ones.
@group(0) @binding(8) var<storage, read_write> staleCounts: array<atomic<u32>, 2>;

@compute @workgroup_size(64)
fn listAll(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < params.end) {
    lists[params.live + id.x] = id.x;
  }
}

// Gathering the stale vertices first keeps every lane busy while they are costed.
@compute @workgroup_size(64)
fn listStale(@builtin(global_invocation_id) id: vec3u) {
  let vertex = liveVertex(id.x);
  var isStale = false;
  var isDoubtful = false;
  if (vertex != NONE && marks[REMOVED] < params.enoughRemoved) {
    let isTouched = marks[touchAt(vertex)] != 0u;
    isStale = isTouched | (states[vertex].key == STALE_KEY);
    isDoubtful = isStale & (states[vertex].floor != 0u);
    marks[claimAt(vertex)] = 0u;
    marks[touchAt(vertex)] = 0u;
    if (isTouched & isDoubtful) {
      states[vertex].floor = 1u;
    }
  }
  let turn = turnFor(u32(isStale & !isDoubtful));
  var start = 0u;
  if (turn.isFirst && turn.total > 0u) {
    start = atomicAdd(&staleCounts[0], turn.total);
  }
  let place = fromFirst(start) + turn.before;
  if (isDoubtful) {
    lists[listStart(MORE_WORK) + atomicAdd(&staleCounts[1], 1u)] = vertex;
  } else if (isStale) {
    lists[listStart(WORK) + place] = vertex;
  }
}

// The count of triangles removed follows the keys, so that a pass has one readback.
@compute @workgroup_size(64)
fn listKeys(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < params.end) {
    lists[listStart(WORK) + id.x] = states[lists[params.live + id.x]].key;
  }
  if (id.x == 0u) {
    lists[listStart(WORK) + params.end] = marks[REMOVED];
  }
}
