// The steps of a pass: cost what has changed, cut the mesh into patches, and collapse each patch
// in a workgroup of its own. Follows collapse.wgsl. Lists fill in no fixed order, and no result depends on it.

struct Patch {
  // The complement of where it starts in the lists, so that zero means unset.
  start: atomic<u32>,
  candidates: atomic<u32>,
}

struct Tallies {
  removed: atomic<u32>,
  // Ordinary ones, then doubtful ones.
  stale: array<atomic<u32>, 2>,
  patches: array<Patch>,
}

// Five lists with a place for each vertex: live vertices twice, then candidates, then two for work.
@group(0) @binding(6) var<storage, read_write> lists: array<u32>;
@group(0) @binding(7) var<storage, read_write> tallies: Tallies;
// The vertices in each cell of a shifted grid, in Morton order; after the scan, those before it.
@group(0) @binding(8) var<storage, read_write> cells: array<atomic<u32>>;

const CANDIDATES = 2u;
const WORK = 3u;
const MORE_WORK = 4u;
const PATCH_THREADS = 64u;
const MAX_TRIES = 16u;

fn listStart(list: u32) -> u32 {
  return list * params.vertexCount;
}

// NONE past the end of the dispatch, and for a vertex that is gone.
fn liveVertex(thread: u32) -> u32 {
  if (params.first + thread >= params.end) {
    return NONE;
  }
  let vertex = lists[params.live + params.first + thread];
  return select(vertex, NONE, atomicLoad(&states[vertex].key) == DEAD_KEY);
}

// Gathering the stale vertices first keeps every lane busy while they are costed.
@compute @workgroup_size(64)
fn listStale(@builtin(global_invocation_id) id: vec3u) {
  let vertex = liveVertex(id.x);
  let isStale = vertex != NONE && atomicLoad(&states[vertex].key) == STALE_KEY;
  let isDoubtful = isStale && atomicLoad(&states[vertex].floor) != 0u;
  let turn = turnFor(u32(isStale & !isDoubtful));
  var start = 0u;
  if (turn.isFirst && turn.total > 0u) {
    start = atomicAdd(&tallies.stale[0], turn.total);
  }
  let place = fromFirst(start) + turn.before;
  if (isDoubtful) {
    lists[listStart(MORE_WORK) + atomicAdd(&tallies.stale[1], 1u)] = vertex;
  } else if (isStale) {
    lists[listStart(WORK) + place] = vertex;
  }
}

@compute @workgroup_size(64)
fn costStale(@builtin(global_invocation_id) id: vec3u) {
  if (params.first + id.x < params.end) {
    costVertex(lists[listStart(WORK) + params.first + id.x]);
  }
}

// Round a small handle or a fin, most collapses are cheap and not allowed. Finding that out one round
// at a time would stall every pass, so a vertex that has been refused checks its collapses here.
@compute @workgroup_size(64)
fn costDoubtful(@builtin(global_invocation_id) id: vec3u) {
  if (params.first + id.x >= params.end) {
    return;
  }
  let vertex = lists[listStart(MORE_WORK) + params.first + id.x];
  for (var tries = 0u; tries < MAX_TRIES; tries++) {
    costVertex(vertex);
    if (atomicLoad(&states[vertex].key) >= STALE_KEY || examine(vertex).isAllowed) {
      return;
    }
  }
  atomicStore(&states[vertex].key, BLOCKED_KEY);
}

@compute @workgroup_size(64)
fn listKeys(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < params.end) {
    lists[listStart(WORK) + id.x] = atomicLoad(&states[lists[params.live + id.x]].key);
  }
}

fn spreadBits(cell: vec3u) -> vec3u {
  var bits = (cell | (cell << vec3u(8u))) & vec3u(0x00f00fu);
  bits = (bits | (bits << vec3u(4u))) & vec3u(0x0c30c3u);
  return (bits | (bits << vec3u(2u))) & vec3u(0x249249u);
}

// The grid wraps round, so shifting it moves every border.
@compute @workgroup_size(64)
fn countCells(@builtin(global_invocation_id) id: vec3u) {
  let vertex = liveVertex(id.x);
  if (vertex == NONE) {
    return;
  }
  let place = (vertices[vertex].position - params.gridLow) * params.cellsPerUnit + params.gridShift;
  let cell = dot(spreadBits(whole3(floor(place)) & vec3u(params.gridMask)), vec3u(1u, 2u, 4u));
  states[vertex].region = cell;
  states[vertex].status = atomicAdd(&cells[cell], 1u);
}

// A patch is a run of whole cells.
@compute @workgroup_size(64)
fn assignPatches(@builtin(global_invocation_id) id: vec3u) {
  let vertex = liveVertex(id.x);
  if (vertex == NONE) {
    return;
  }
  let cellStart = atomicLoad(&cells[states[vertex].region]);
  let slot = states[vertex].status;
  lists[params.nextLive + cellStart + slot] = vertex;
  states[vertex].region = cellStart / params.patchVertices;
  if (slot == 0u) {
    atomicMax(&tallies.patches[cellStart / params.patchVertices].start, ~cellStart);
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
  atomicStore(&states[vertex].claim, 0u);
  if (isFree && atomicLoad(&states[vertex].key) <= params.threshold) {
    let start = ~atomicLoad(&tallies.patches[region].start);
    lists[listStart(CANDIDATES) + start + atomicAdd(&tallies.patches[region].candidates, 1u)] = vertex;
  }
}

// Holders, winners and stale vertices of each round.
var<workgroup> counts: array<atomic<u32>, 24>;

// The greatest claim wins: a later round's, then a cheaper collapse's, then by a shuffle of the vertex's 22 bits.
fn claimOf(vertex: u32, round: u32) -> u32 {
  let mixed = (vertex * 0x2c9277b5u) & 0x3fffffu;
  let shuffled = ((mixed ^ (mixed >> 11u)) * 0x108ef2d9u) & 0x3fffffu;
  return ((round + 1u) << 29u) | (min(127u, (params.threshold - atomicLoad(&states[vertex].key)) >> 23u) << 22u) | shuffled;
}

fn isProposing(vertex: u32) -> bool {
  return (atomicLoad(&states[vertex].key) <= params.threshold) & (states[states[vertex].partner].status != 0u);
}

// The greatest claim on the other two vertices of a corner's triangle.
fn claimBeside(corner: u32) -> u32 {
  let ends = otherVertices(corner);
  let isGone = ends.x == NONE;
  let safe = select(ends, vec2u(0u), isGone);
  return select(max(atomicLoad(&states[safe.x].claim), atomicLoad(&states[safe.y].claim)), 0u, isGone);
}

// Two collapses conflict if an end of one is a neighbour of an end of the other. Both ends are walked at once, so that
// their reads overlap; one that finishes first stays on its last corner.
fn outranksNeighbours(vertex: u32, claim: u32) -> bool {
  var at = vec2u(states[vertex].head, states[states[vertex].partner].head);
  var greatest = 0u;
  while (greatest <= claim) {
    let nexts = vec2u(corners[at.x].next, corners[at.y].next);
    greatest = max(claimBeside(at.x), claimBeside(at.y));
    if (all(nexts == vec2u(NONE))) {
      break;
    }
    at = select(nexts, at, nexts == vec2u(NONE));
  }
  return greatest <= claim;
}

fn barrier() {
  storageBarrier();
  workgroupBarrier();
}

// Each round collapses a set of edges that do not conflict.
@compute @workgroup_size(PATCH_THREADS)
fn collapsePatches(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let start = ~atomicLoad(&tallies.patches[params.first + group.x].start);
  let count = atomicLoad(&tallies.patches[params.first + group.x].candidates);
  let candidates = listStart(CANDIDATES) + start;
  let work = listStart(WORK) + start;
  let winners = listStart(MORE_WORK) + start;
  var removed = 0u;

  for (var round = 0u; round < params.rounds; round++) {
    for (var i = thread; i < count; i += PATCH_THREADS) {
      let vertex = lists[candidates + i];
      if (isProposing(vertex)) {
        atomicMax(&states[vertex].claim, claimOf(vertex, round));
        atomicMax(&states[states[vertex].partner].claim, claimOf(vertex, round));
      }
    }
    barrier();
    for (var i = thread; i < count; i += PATCH_THREADS) {
      let vertex = lists[candidates + i];
      let held = vec2u(atomicLoad(&states[vertex].claim), atomicLoad(&states[states[vertex].partner].claim));
      if (all(held == vec2u(claimOf(vertex, round)))) {
        lists[work + atomicAdd(&counts[3u * round], 1u)] = vertex;
      }
    }
    barrier();
    for (var i = thread; i < atomicLoad(&counts[3u * round]); i += PATCH_THREADS) {
      let vertex = lists[work + i];
      if (outranksNeighbours(vertex, claimOf(vertex, round))) {
        lists[winners + atomicAdd(&counts[3u * round + 1u], 1u)] = vertex;
      }
    }
    barrier();
    for (var i = thread; i < atomicLoad(&counts[3u * round + 1u]); i += PATCH_THREADS) {
      removed += tryCollapse(lists[winners + i]);
    }
    barrier();
    // The volume cost reads a neighbour's own triangles, which another patch may be changing.
    let staleCount = select(count, 0u, USES_VOLUME || round + 1u == params.rounds);
    for (var i = thread; i < staleCount; i += PATCH_THREADS) {
      let vertex = lists[candidates + i];
      if ((atomicLoad(&states[vertex].key) == STALE_KEY) & (atomicLoad(&states[vertex].floor) == 0u)) {
        lists[work + atomicAdd(&counts[3u * round + 2u], 1u)] = vertex;
      }
    }
    barrier();
    for (var i = thread; i < atomicLoad(&counts[3u * round + 2u]); i += PATCH_THREADS) {
      costVertex(lists[work + i]);
    }
    barrier();
  }
  atomicAdd(&tallies.removed, removed);
}
