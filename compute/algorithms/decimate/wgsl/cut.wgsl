// Cuts the mesh into patches, and locks their borders; follows lists.wgsl.

@group(0) @binding(7) var<storage, read_write> marks: array<atomic<u32>>;
// The vertices before each cell.
@group(0) @binding(8) var<storage, read> cells: array<u32>;

// A patch is a run of whole cells.
@compute @workgroup_size(64)
fn assignPatches(@builtin(global_invocation_id) id: vec3u) {
  let vertex = liveVertex(id.x);
  if (vertex == NONE) {
    return;
  }
  let cellStart = cells[states[vertex].region];
  let slot = states[vertex].status;
  lists[params.nextLive + cellStart + slot] = vertex;
  states[vertex].region = cellStart / params.patchVertices;
  if (slot == 0u) {
    atomicMax(&marks[patchAt(cellStart / params.patchVertices)], ~cellStart);
    atomicMax(&marks[patchAt(cellStart / params.patchVertices) + 1u], ~cellStart);
  }
}

// Of the two ends of an edge between patches, the one of higher rank is locked. A fixed vertex may
// have neighbours in many patches, and would otherwise lock them all.
fn rankOf(vertex: u32, region: u32) -> u32 {
  return (region ^ params.patchOrder) | select(0u, 0x80000000u, vertices[vertex].kind == FIXED);
}

// Leaves no triangle with free vertices of two patches. Also unlinks corners that are gone, and lists candidates.
@compute @workgroup_size(64)
fn lockBorders(@builtin(global_invocation_id) id: vec3u) {
  let vertex = liveVertex(id.x);
  if (vertex == NONE) {
    return;
  }
  let region = states[vertex].region;
  var isFree = true;
  var last = NONE;
  for (var corner = states[vertex].head; corner != NONE; corner = corners[corner].next) {
    let ends = otherVertices(corner);
    if (ends.x == NONE) {
      if (last == NONE) {
        states[vertex].head = corners[corner].next;
      } else {
        corners[last].next = corners[corner].next;
      }
      continue;
    }
    last = corner;
    let regions = vec2u(states[ends.x].region, states[ends.y].region);
    if (any(regions != vec2u(region))) {
      let ranks = vec2u(rankOf(ends.x, regions.x), rankOf(ends.y, regions.y));
      isFree &= all((regions == vec2u(region)) | (ranks > vec2u(rankOf(vertex, region))));
    }
  }
  states[vertex].status = u32(isFree);
  if (isFree && states[vertex].key <= params.threshold) {
    lists[listStart(CANDIDATES) + ~atomicSub(&marks[patchAt(region) + 1u], 1u)] = vertex;
  }
}
