// Costs the vertices that stale.wgsl has listed; follows examine.wgsl.

@group(0) @binding(8) var<storage, read> staleCounts: array<u32, 2>;

const MAX_TRIES = 16u;

// Only the device knows a list's length, so a dispatch takes the share of it that its range is of the total. That is dealt
// to the workgroups in runs of 64, evenly, since a software adapter gives each core a stretch of them.
fn shareOf(count: u32, group: u32, groups: u32) -> vec2u {
  let range = vec2u(params.first, params.end);
  let share = select(whole2(floor(vec2f(range) * (f32(count) / f32(params.total)))), vec2u(count), range == vec2u(params.total));
  let runs = (max(share.x, share.y) - share.x + 63u) / 64u;
  return min(share.x + 64u * (vec2u(group, group + 1u) * runs / groups), share.yy);
}

@compute @workgroup_size(64)
fn costStale(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) thread: u32) {
  let share = shareOf(staleCounts[0], group.x, groups.x);
  for (var place = share.x + thread; place < share.y; place += 64u) {
    costVertex(lists[listStart(WORK) + place]);
  }
}

// Round a small handle or a fin, most collapses are cheap and not allowed. Finding that out one round
// at a time would stall every pass, so a vertex that has been refused checks its collapses here.
@compute @workgroup_size(64)
fn costDoubtful(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) thread: u32) {
  let share = shareOf(staleCounts[1], group.x, groups.x);
  for (var place = share.x + thread; place < share.y; place += 64u) {
    costUntilAllowed(lists[listStart(MORE_WORK) + place]);
  }
}

fn costUntilAllowed(vertex: u32) {
  for (var tries = 0u; tries < MAX_TRIES; tries++) {
    costVertex(vertex);
    if (states[vertex].key >= STALE_KEY || examine(vertex).isAllowed) {
      return;
    }
  }
  states[vertex].key = BLOCKED_KEY;
}
