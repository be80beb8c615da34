// Collapses each patch in a workgroup of its own; follows collapse.wgsl.

// A graphics card has too few patches to fill it, so each gets many threads. No result depends on their number.
override PATCH_THREADS: u32;

// The lengths of each round's lists: its proposers, holders, winners and stale vertices. The last is the triangles removed.
var<workgroup> counts: array<atomic<u32>, 33>;
var<workgroup> candidateRun: vec2u;

// The greatest claim wins: a later round's, then a cheaper collapse's, then by a shuffle of the vertex's 22 bits.
fn claimOf(vertex: u32, round: u32) -> u32 {
  let mixed = (vertex * 0x2c9277b5u) & 0x3fffffu;
  let shuffled = ((mixed ^ (mixed >> 11u)) * 0x108ef2d9u) & 0x3fffffu;
  return ((round + 1u) << 29u) | (min(127u, (params.threshold - states[vertex].key) >> 23u) << 22u) | shuffled;
}

// Whether its partner is free to change.
fn isProposing(vertex: u32) -> bool {
  return states[states[vertex].partner].status != 0u;
}

// The greatest claim that holds either of the two vertices of a corner's triangle.
fn claimBeside(corner: u32) -> u32 {
  let ends = otherVertices(corner);
  let isGone = ends.x == NONE;
  let safe = select(ends, vec2u(0u), isGone);
  return select(max(states[safe.x].status, states[safe.y].status), 0u, isGone);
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

// Each round collapses a set of edges that do not conflict. Every step lists the vertices that go on to the next, so no
// lane waits beside one that has dropped out.
@compute @workgroup_size(PATCH_THREADS)
fn collapsePatches(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  if (thread == 0u) {
    let at = patchAt(params.first + group.x);
    candidateRun = ~vec2u(atomicLoad(&marks[at]), atomicLoad(&marks[at + 1u]));
    atomicStore(&counts[0], candidateRun.y - candidateRun.x);
  }
  barrier();
  let start = candidateRun.x;
  let work = listStart(WORK) + start;
  let winners = listStart(MORE_WORK) + start;
  // The live list before the last cut is free, and takes turns with the candidates.
  var proposers = vec2u(listStart(CANDIDATES), params.nextLive) + start;
  var removed = 0u;

  for (var round = 0u; round < params.rounds; round++) {
    let at = 4u * round;
    let count = atomicLoad(&counts[at]);
    for (var i = thread; i < count; i += PATCH_THREADS) {
      let vertex = lists[proposers.x + i];
      if (isProposing(vertex)) {
        atomicMax(&marks[claimAt(vertex)], claimOf(vertex, round));
        atomicMax(&marks[claimAt(states[vertex].partner)], claimOf(vertex, round));
      }
    }
    barrier();
    // This is the only step that reads claims as atomics. Holders copy theirs to where it is read plainly.
    for (var i = thread; i < count; i += PATCH_THREADS) {
      let vertex = lists[proposers.x + i];
      let partner = states[vertex].partner;
      let claim = claimOf(vertex, round);
      if (atomicLoad(&marks[claimAt(vertex)]) == claim && atomicLoad(&marks[claimAt(partner)]) == claim) {
        states[vertex].status = claim;
        states[partner].status = claim;
        lists[work + atomicAdd(&counts[at + 1u], 1u)] = vertex;
      }
    }
    barrier();
    let holderCount = atomicLoad(&counts[at + 1u]);
    for (var i = thread; i < holderCount; i += PATCH_THREADS) {
      let vertex = lists[work + i];
      if (outranksNeighbours(vertex, states[vertex].status)) {
        lists[winners + atomicAdd(&counts[at + 2u], 1u)] = vertex;
      }
    }
    barrier();
    let winnerCount = atomicLoad(&counts[at + 2u]);
    for (var i = thread; i < winnerCount; i += PATCH_THREADS) {
      removed += tryCollapse(lists[winners + i]);
    }
    barrier();
    for (var i = thread; i < select(count, 0u, round + 1u == params.rounds); i += PATCH_THREADS) {
      let vertex = lists[proposers.x + i];
      let state = states[vertex];
      if (state.key == DEAD_KEY) {
        continue;
      }
      // The volume cost reads a neighbour's own triangles, which another patch may be changing. A doubtful vertex
      // waits for the next survey too.
      let waits = USES_VOLUME | (state.floor != 0u);
      let isStale = (atomicAnd(&marks[touchAt(vertex)], u32(waits)) != 0u) | (state.key == STALE_KEY);
      if (!isStale) {
        lists[proposers.y + atomicAdd(&counts[at + 4u], 1u)] = vertex;
      } else if (!waits) {
        lists[work + atomicAdd(&counts[at + 3u], 1u)] = vertex;
      }
    }
    barrier();
    let staleCount = atomicLoad(&counts[at + 3u]);
    for (var i = thread; i < staleCount; i += PATCH_THREADS) {
      let vertex = lists[work + i];
      costVertex(vertex);
      if (states[vertex].key <= params.threshold) {
        lists[proposers.y + atomicAdd(&counts[at + 4u], 1u)] = vertex;
      }
    }
    barrier();
    proposers = proposers.yx;
  }
  if (removed > 0u) {
    atomicAdd(&counts[32], removed);
  }
  barrier();
  if (thread == 0u) {
    atomicAdd(&marks[REMOVED], atomicLoad(&counts[32]));
  }
}
