// The nearest triangle to each point, through the hierarchy of bvh.ts.

struct Params {
  firstRun: u32,
  pointCount: u32,
}

// See oriented-boxes.ts.
struct OrientedBox {
  axes: mat3x4f,
  halfSides: vec3f,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> nodes: array<Node>;
@group(0) @binding(2) var<storage, read> triangles: array<Triangle>;
@group(0) @binding(3) var<storage, read> points: array<f32>;
@group(0) @binding(4) var<storage, read_write> nearest: array<u32>;
@group(0) @binding(5) var<storage, read> orientedPlaces: array<u32>;
@group(0) @binding(6) var<storage, read> orientedBoxes: array<OrientedBox>;

// A thread takes a run of points. They are usually neighbours, so each answer bounds the next search.
const RUN = 8u;

// Outside the function, where it would be cleared for every point.
var<private> stack: array<vec2u, MAX_DEPTH>;

fn squared(v: vec3f) -> f32 {
  return dot(v, v);
}

fn toSegment(p: vec3f, edge: vec3f) -> f32 {
  return squared(p - edge * saturate(dot(p, edge) / max(squared(edge), 1e-36)));
}

fn toTriangle(t: Triangle, point: vec3f) -> f32 {
  let p = point - t.a;
  let toEdges = min(min(toSegment(p, t.u), toSegment(p, t.v)), toSegment(p - t.u, t.v - t.u));
  let normal = cross(t.u, t.v);
  let size = squared(normal);
  let s = dot(cross(p, t.v), normal);
  let r = dot(cross(t.u, p), normal);
  let height = dot(p, normal);
  return select(toEdges, min(toEdges, height * height / size), (s > 0.0) & (r > 0.0) & (s + r < size));
}

fn toBox(node: Node, p: vec3f) -> f32 {
  return squared(max(max(node.low - p, p - node.high), vec3f(0.0)));
}

fn toOrientedBox(node: u32, p: vec3f) -> f32 {
  let box = orientedBoxes[orientedPlaces[node]];
  return squared(max(abs(vec4f(p, -1.0) * box.axes) - box.halfSides, vec3f(0.0)));
}

// A node's link and count in one word, so that the stack need not load the node again.
fn pack(node: Node) -> u32 {
  return (node.link << 3u) | node.count;
}

fn search(p: vec3f, hint: u32, isOriented: bool) -> u32 {
  var best = hint;
  var bestDistance = toTriangle(triangles[hint], p);
  var depth = 0u;
  var current = pack(nodes[0]);
  loop {
    while (current != DONE && (current & 7u) == 0u) {
      let left = nodes[current >> 3u];
      let right = nodes[(current >> 3u) + 1u];
      var toLeft = toBox(left, p);
      var toRight = toBox(right, p);
      if (isOriented) {
        toLeft = max(toLeft, toOrientedBox(current >> 3u, p));
        toRight = max(toRight, toOrientedBox((current >> 3u) + 1u, p));
      }
      let isLeftNearer = toLeft <= toRight;
      if (max(toLeft, toRight) < bestDistance) {
        stack[depth] = vec2u(select(pack(left), pack(right), isLeftNearer), bitcast<u32>(max(toLeft, toRight)));
        depth++;
      }
      current = select(DONE, select(pack(right), pack(left), isLeftNearer), min(toLeft, toRight) < bestDistance);
    }
    if (current != DONE) {
      for (var place = current >> 3u; place < (current >> 3u) + (current & 7u); place++) {
        let distance = toTriangle(triangles[place], p);
        best = select(best, place, distance < bestDistance);
        bestDistance = min(bestDistance, distance);
      }
      current = DONE;
    }
    while (current == DONE && depth > 0u) {
      depth--;
      let entry = stack[depth];
      current = select(DONE, entry.x, bitcast<f32>(entry.y) < bestDistance);
    }
    if (current == DONE) {
      break;
    }
  }
  return best;
}

fn searchRun(run: u32, isOriented: bool) {
  let first = (params.firstRun + run) * RUN;
  var place = 0u;
  for (var point = first; point < min(first + RUN, params.pointCount); point++) {
    place = search(vec3f(points[3u * point], points[3u * point + 1u], points[3u * point + 2u]), place, isOriented);
    nearest[point] = triangles[place].id;
  }
}

// Two kernels, since a software adapter would pay for a branch that no lane takes.
@compute @workgroup_size(64)
fn findNearest(@builtin(global_invocation_id) id: vec3u) {
  searchRun(id.x, false);
}

@compute @workgroup_size(64)
fn findNearestAmongSlivers(@builtin(global_invocation_id) id: vec3u) {
  searchRun(id.x, true);
}
