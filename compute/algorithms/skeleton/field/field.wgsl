// The force on each solid voxel from the boundary's charges. sum-field.as.ts follows the same rules, with the same constants.

struct Params {
  dims: vec3u,
  strength: f32,
  limit: f32,
  allowedError: f32,
  // Blocks for sumOctree; voxels of the batch for sumDirect.
  first: u32,
  end: u32,
  firstCharge: u32,
  endCharge: u32,
  // The slot of the batch's first voxel.
  firstSlot: u32,
}

override VISIBILITY: bool;
override IS_FIFTH_POWER: bool;

@group(0) @binding(0) var<uniform> params: Params;
// Two for each charge, or three for each node of the octree: see charges.ts. They are integers so that no bits are lost.
@group(0) @binding(1) var<storage, read> charges: array<vec4u>;
// A byte for each cell.
@group(0) @binding(2) var<storage, read> clearance: array<u32>;
// Of the batch's voxels.
@group(0) @binding(3) var<storage, read> cells: array<u32>;
// For each block: its first slot, its count of voxels, and the cell of its deepest.
@group(0) @binding(4) var<storage, read> blocks: array<u32>;
@group(0) @binding(5) var<storage, read_write> sums: array<vec4f>;

const GROUP_SIZE = 64u;
// A round takes 16 entries, and puts up to 128 of the next level in their place. The tree has up to 13 levels.
const STACK_SIZE = 112u * 13u + 16u;
const STRIDE = 4u;
// Keeps a charge at a voxel's very centre finite.
const SOFTENING = 0.05;
// A push below this fraction of the nearest charge's is not worth a line of sight.
const NEGLIGIBLE = 1e-4;
// Charges this near a block are taken to be in sight of all its voxels that they face.
const NEAR = 3.0;
// A line of sight stops this far short of its charge, which lies on a rough wall.
const WALL_ROUGHNESS = 2.0;
const MAX_SIGHT_STEPS = 48;

fn floatsAt(index: u32) -> vec4f {
  return bitcast<vec4f>(charges[index]);
}

fn pointOf(cell: u32) -> vec3f {
  let line = cell / params.dims.x;
  return vec3f(vec3u(cell % params.dims.x, line % params.dims.y, line / params.dims.y));
}

fn clearanceOf(cell: u32) -> f32 {
  return f32((clearance[cell >> 2u] >> (8u * (cell & 3u))) & 255u);
}

// `nearness` to the power of the strength.
fn falloff(nearness: f32) -> f32 {
  if IS_FIFTH_POWER {
    let squared = nearness * nearness;
    return squared * squared * nearness;
  }
  return pow(nearness, params.strength);
}

// The force of a charge, and its size. Distances are in units of a nearby depth, so that their powers fit float32.
fn push(point: vec3f, depth: f32, body: vec4f, facing: vec4f) -> vec4f {
  let away = point - body.xyz;
  let squared = dot(away, away);
  let inverse = inverseSqrt(squared + SOFTENING);
  var size = select(0.0, body.w * falloff(depth * inverse), squared <= params.limit * params.limit);
  if VISIBILITY {
    size *= saturate(0.5 + dot(away, facing.xyz) * inverse);
  }
  return vec4f(away * (size * inverse), size);
}

fn isInSight(eye: vec3f, depth: f32, charge: vec3f, radius: f32) -> bool {
  let way = charge - eye;
  let span = length(way);
  let stop = span - radius - WALL_ROUGHNESS;
  var t = depth;
  for (var step = 0; step < MAX_SIGHT_STEPS && t < stop; step++) {
    let at = whole3(floor(eye + way * (t / span) + 0.5));
    let room = clearanceOf(at.x + params.dims.x * (at.y + params.dims.y * at.z));
    if room == 0.0 {
      return false;
    }
    t += room;
  }
  return true;
}

@compute @workgroup_size(GROUP_SIZE)
fn sumDirect(@builtin(global_invocation_id) id: vec3u) {
  let voxel = min(params.first + id.x, params.end - 1u);
  let point = pointOf(cells[voxel]);
  let depth = clearanceOf(cells[voxel]);
  var sum = vec4f();
  for (var index = params.firstCharge; index < params.endCharge; index++) {
    let body = floatsAt(2u * index);
    var force = push(point, depth, body, floatsAt(2u * index + 1u));
    if VISIBILITY {
      if force.w > NEGLIGIBLE && !isInSight(point, depth, body.xyz, 0.0) {
        force = vec4f();
      }
    }
    sum += force;
  }
  if params.first + id.x < params.end {
    sums[voxel] += sum;
  }
}

// Each entry is up to four nodes in a row: four times the first one's index, plus one less than their count.
var<workgroup> stack: array<u32, STACK_SIZE>;
// By lane, and then by eight lanes: the groups that were chosen, plus 256 times the entries for the stack.
var<workgroup> tallies: array<u32, GROUP_SIZE>;
var<workgroup> rowTallies: array<u32, 8>;
var<workgroup> wholeTally: u32;
var<workgroup> bodies: array<vec4f, GROUP_SIZE + STRIDE>;
var<workgroup> facings: array<vec4f, GROUP_SIZE + STRIDE>;

// From a point to the box of a block's voxel centres.
fn gapTo(blockCentre: vec3f, point: vec3f) -> f32 {
  return length(max(abs(point - blockCentre) - 1.5, vec3f()));
}

// Whether a group may stand for its charges everywhere in a block.
fn isFineEnough(size: f32, group: vec2f, gap: f32, depth: f32) -> bool {
  if group.y >= 0.7 * gap {
    return group.y == 0.0;
  }
  // The first term that the group's centre leaves out; or all of the push, where the limit cuts through the group.
  var error = 0.5 * params.strength * (params.strength + 1.0) * group.x / (gap * gap);
  if gap + group.y > params.limit {
    error = max(error, 1.0);
  }
  return error * size * falloff(depth / gap) <= params.allowedError * depth * depth;
}

// The sum of the first `count` of eight tallies.
fn sumOfFirst(count: u32, low: vec4u, high: vec4u) -> u32 {
  let taken = select(vec4u(), low, vec4u(0, 1, 2, 3) < vec4u(count)) + select(vec4u(), high, vec4u(4, 5, 6, 7) < vec4u(count));
  return taken.x + taken.y + taken.z + taken.w;
}

fn fourTallies(at: u32) -> vec4u {
  return vec4u(tallies[at], tallies[at + 1u], tallies[at + 2u], tallies[at + 3u]);
}

fn fourRows(at: u32) -> vec4u {
  return vec4u(rowTallies[at], rowTallies[at + 1u], rowTallies[at + 2u], rowTallies[at + 3u]);
}

// In each round every lane takes a node of the octree, and opens it or tests it for sight. Then every lane sums those that
// were chosen at its own voxel. Places in the lists come from a prefix sum, so the order of the sum is always the same.
@compute @workgroup_size(GROUP_SIZE)
fn sumOctree(@builtin(workgroup_id) groupId: vec3u, @builtin(local_invocation_index) lane: u32) {
  let block = 3u * (params.first + groupId.x);
  let count = blocks[block + 1u];
  let voxel = blocks[block] - params.firstSlot + min(lane, count - 1u);
  // Variables, since a software adapter would repeat the divisions after every barrier.
  var point = vec3f();
  var eye = vec3f();
  let depth = clearanceOf(blocks[block + 2u]);
  var sum = vec4f();
  for (var size = 1u; size > 0u;) {
    if eye.x == 0.0 {
      point = pointOf(cells[voxel]);
      eye = pointOf(blocks[block + 2u]);
    }
    let rest = size - min(size, GROUP_SIZE / 4u);
    let entry = stack[rest + lane / 4u];
    var body = vec4f();
    var facing = vec4f();
    var parts = 0u;
    var tally = 0u;
    if rest + lane / 4u < size && lane % 4u <= entry % 4u {
      let node = 3u * (entry / 4u + lane % 4u);
      let words = charges[node + 2u];
      let group = bitcast<vec2f>(words.xy);
      body = floatsAt(node);
      facing = floatsAt(node + 1u);
      let gap = gapTo(4.0 * floor(eye / 4.0) + 1.5, body.xyz);
      if gap - group.y <= params.limit {
        if !isFineEnough(body.w, group, gap, depth) {
          parts = words.z;
          tally = 256u * ((parts % 16u + 3u) / 4u);
        } else if !VISIBILITY || gap <= NEAR || body.w * falloff(depth / gap) <= NEGLIGIBLE || isInSight(eye, depth, body.xyz, group.y) {
          tally = 1u;
        }
      }
    }
    tallies[lane] = tally;
    workgroupBarrier();
    var before = sumOfFirst(lane % 8u, fourTallies(lane & 56u), fourTallies((lane & 56u) + 4u));
    if lane % 8u == 7u {
      rowTallies[lane / 8u] = before + tally;
    }
    workgroupBarrier();
    before += sumOfFirst(lane / 8u, fourRows(0u), fourRows(4u));
    if tally == 1u {
      bodies[before % 256u] = body;
      facings[before % 256u] = facing;
    }
    for (var more = 0u; more < tally / 256u; more++) {
      stack[rest + before / 256u + more] = 4u * (parts / 16u + 4u * more) + min(parts % 16u - 4u * more, 4u) - 1u;
    }
    if lane == GROUP_SIZE - 1u {
      wholeTally = before + tally;
      // The list is filled out to whole strides with charges of no size.
      for (var item = 0u; item < STRIDE; item++) {
        bodies[(before + tally) % 256u + item] = vec4f(-4096.0, 0.0, 0.0, 0.0);
      }
    }
    let total = workgroupUniformLoad(&wholeTally);
    size = rest + total / 256u;
    if lane < count {
      for (var item = 0u; item < GROUP_SIZE && item < total % 256u; item += STRIDE) {
        let first = push(point, depth, bodies[item], facings[item]) + push(point, depth, bodies[item + 1u], facings[item + 1u]);
        sum += first + push(point, depth, bodies[item + 2u], facings[item + 2u]) + push(point, depth, bodies[item + 3u], facings[item + 3u]);
      }
    }
  }
  if lane < count {
    sums[voxel] = sum;
  }
}
