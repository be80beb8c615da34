// Gathers the bricks of a slab that are neither empty nor full, so that only those are read back.

struct Params {
  // In fours of words.
  first: u32,
  bricks: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
// Each brick's least and greatest word.
@group(0) @binding(1) var<storage, read> totals: array<vec3u>;
@group(0) @binding(2) var<storage, read_write> flags: array<u32>;
@group(0) @binding(3) var<storage, read> items: array<u32>;
@group(0) @binding(4) var<storage, read> grid: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> gathered: array<vec4u>;

const BRICK_FOURS = 256u;

@compute @workgroup_size(64)
fn flagMixedBricks(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < params.bricks) {
    flags[id.x] = u32(totals[id.x].y != 0u && totals[id.x].x != 0xffffffffu);
  }
}

@compute @workgroup_size(64)
fn gatherBricks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let start = params.first + items[group.x] * BRICK_FOURS;
  for (var i = thread; i < BRICK_FOURS; i += 64u) {
    gathered[group.x * BRICK_FOURS + i] = grid[start + i];
  }
}
