// The force on each solid voxel from the boundary's charges. sum-field.loop.ts follows the same rules, with the same constants.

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

struct Charge {
  // The centre, and the size.
  body: vec4f,
  // The mean inward normal, and the cosine over which the charge fades as it turns away.
  facing: vec4f,
  // The mean square and the greatest distance of a group's charges from its centre, and the next group's index.
  group: vec4f,
}

override VISIBILITY: bool;
override IS_FIFTH_POWER: bool;

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> charges: array<Charge>;
// A byte for each cell.
@group(0) @binding(2) var<storage, read> clearance: array<u32>;
// Of the batch's voxels.
@group(0) @binding(3) var<storage, read> cells: array<u32>;
// For each block: its first slot, its count of voxels, and the cell of its deepest.
@group(0) @binding(4) var<storage, read> blocks: array<u32>;
@group(0) @binding(5) var<storage, read_write> sums: array<vec4f>;

const GROUP_SIZE = 64u;
const LIST_SIZE = 256u;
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

// The force of a charge, and its size.
fn push(point: vec3f, depth: f32, body: vec4f, facing: vec4f) -> vec4f {
  let away = point - body.xyz;
  let squared = dot(away, away);
  let inverse = inverseSqrt(squared + SOFTENING);
  var size = select(0.0, body.w * falloff(depth * inverse), squared <= params.limit * params.limit);
  if VISIBILITY {
    size *= saturate(0.5 + 0.5 * dot(away, facing.xyz) * inverse / facing.w);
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
    let body = charges[index].body;
    var force = push(point, depth, body, charges[index].facing);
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

var<workgroup> chosen: array<u32, LIST_SIZE>;
var<workgroup> bodies: array<vec4f, LIST_SIZE>;
var<workgroup> facings: array<vec4f, LIST_SIZE>;
var<workgroup> chosenCount: u32;

// From a point to the box of a block's voxel centres.
fn gapTo(blockCentre: vec3f, point: vec3f) -> f32 {
  return length(max(abs(point - blockCentre) - 1.5, vec3f()));
}

// Whether a group may stand for its charges everywhere in a block.
fn isFineEnough(size: f32, group: vec4f, gap: f32, depth: f32) -> bool {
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

// One thread walks the octree for the block; all of them test what it chose for sight, and then sum it.
@compute @workgroup_size(GROUP_SIZE)
fn sumOctree(@builtin(workgroup_id) groupId: vec3u, @builtin(local_invocation_index) lane: u32) {
  let block = 3u * (params.first + groupId.x);
  let count = blocks[block + 1u];
  let voxel = blocks[block] - params.firstSlot + min(lane, count - 1u);
  let eye = pointOf(blocks[block + 2u]);
  let depth = clearanceOf(blocks[block + 2u]);
  let centre = 4.0 * floor(eye / 4.0) + 1.5;
  var sum = vec4f();
  var next = 0u;
  loop {
    if lane == 0u {
      var found = 0u;
      while next < params.endCharge && found < LIST_SIZE {
        let body = charges[next].body;
        let group = charges[next].group;
        let gap = gapTo(centre, body.xyz);
        if gap - group.y > params.limit {
          next = u32(wide(group.z));
        } else if isFineEnough(body.w, group, gap, depth) {
          chosen[found] = next;
          found++;
          next = u32(wide(group.z));
        } else {
          next++;
        }
      }
      chosenCount = found;
    }
    let listed = workgroupUniformLoad(&chosenCount);
    // The list is filled out to whole strides with charges of no size.
    for (var item = lane; item < (listed + STRIDE - 1u) / STRIDE * STRIDE; item += GROUP_SIZE) {
      let charge = charges[chosen[min(item, listed - 1u)]];
      var body = vec4f(charge.body.xyz, select(0.0, charge.body.w, item < listed));
      if VISIBILITY {
        let gap = gapTo(centre, body.xyz);
        if gap > NEAR && body.w * falloff(depth / gap) > NEGLIGIBLE && !isInSight(eye, depth, body.xyz, charge.group.y) {
          body.w = 0.0;
        }
      }
      bodies[item] = body;
      facings[item] = charge.facing;
    }
    workgroupBarrier();
    if lane < count {
      // Found here, since a software adapter would repeat the divisions in every turn of a loop that follows a barrier.
      let point = pointOf(cells[voxel]);
      for (var item = 0u; item < LIST_SIZE && item < listed; item += STRIDE) {
        let first = push(point, depth, bodies[item], facings[item]) + push(point, depth, bodies[item + 1u], facings[item + 1u]);
        sum += first + push(point, depth, bodies[item + 2u], facings[item + 2u]) + push(point, depth, bodies[item + 3u], facings[item + 3u]);
      }
    }
    if listed < LIST_SIZE {
      break;
    }
    workgroupBarrier();
  }
  if lane < count {
    sums[voxel] = sum;
  }
}
