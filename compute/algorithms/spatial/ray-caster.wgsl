// Rays through the hierarchy of bvh.ts. cast-rays.loop.ts is the same on the CPU.

struct Params {
  firstRay: u32,
  rayCount: u32,
  reach: f32,
  facing: f32,
}

struct Hit {
  triangle: i32,
  distance: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> nodes: array<Node>;
@group(0) @binding(2) var<storage, read> triangles: array<Triangle>;
@group(0) @binding(3) var<storage, read> rays: array<f32>;
@group(0) @binding(4) var<storage, read_write> hits: array<Hit>;

// Triangles are widened by this fraction, so that rounding lets no ray between two of them.
const SLACK = 1e-4;

var<private> stack: array<u32, MAX_DEPTH>;

fn meetsBox(node: Node, origin: vec3f, perStep: vec3f, near: f32, far: f32) -> bool {
  let low = (node.low - origin) * perStep;
  let high = (node.high - origin) * perStep;
  let enter = min(low, high);
  let leave = max(low, high);
  return max(max(enter.x, enter.y), max(enter.z, near)) <= min(min(leave.x, leave.y), min(leave.z, far));
}

fn pack(node: Node) -> u32 {
  return (node.link << 3u) | node.count;
}

fn trace(ray: u32, isAny: bool) {
  if (ray >= params.rayCount) {
    return;
  }
  let origin = vec3f(rays[6u * ray], rays[6u * ray + 1u], rays[6u * ray + 2u]);
  let direction = vec3f(rays[6u * ray + 3u], rays[6u * ray + 4u], rays[6u * ray + 5u]);
  let perStep = 1.0 / select(direction, vec3f(1e-20), abs(direction) < vec3f(1e-20));
  var hit = Hit(-1, 0.0);
  var far = params.reach;
  var depth = 0u;
  var current = pack(nodes[0]);
  loop {
    let near = select(-far, 0.0, isAny);
    while (current != DONE && (current & 7u) == 0u) {
      let left = nodes[current >> 3u];
      let right = nodes[(current >> 3u) + 1u];
      let meetsLeft = meetsBox(left, origin, perStep, near, far);
      let meetsRight = meetsBox(right, origin, perStep, near, far);
      if (meetsLeft & meetsRight) {
        stack[depth] = pack(right);
        depth++;
      }
      current = select(select(DONE, pack(right), meetsRight), pack(left), meetsLeft);
      if (current == DONE && depth > 0u) {
        depth--;
        current = stack[depth];
      }
    }
    if (current == DONE) {
      break;
    }
    for (var place = current >> 3u; place < (current >> 3u) + (current & 7u); place++) {
      let triangle = triangles[place];
      let p = cross(direction, triangle.v);
      let determinant = dot(triangle.u, p);
      let offset = origin - triangle.a;
      let q = cross(offset, triangle.u);
      let found = vec3f(dot(offset, p), dot(direction, q), dot(triangle.v, q)) / determinant;
      let isInside = (determinant != 0.0) & (min(found.x, found.y) >= -SLACK) & (found.x + found.y <= 1.0 + SLACK);
      let counts = select((determinant * params.facing < 0.0), (found.z > 0.0), isAny);
      if (isInside & counts & (abs(found.z) < far)) {
        far = abs(found.z);
        hit = Hit(i32(triangle.id), found.z);
      }
    }
    if (depth == 0u || (isAny && hit.triangle >= 0)) {
      break;
    }
    depth--;
    current = stack[depth];
  }
  hits[ray] = hit;
}

@compute @workgroup_size(64)
fn findFacingHits(@builtin(global_invocation_id) id: vec3u) {
  trace(params.firstRay + id.x, false);
}

@compute @workgroup_size(64)
fn findAnyHits(@builtin(global_invocation_id) id: vec3u) {
  trace(params.firstRay + id.x, true);
}
