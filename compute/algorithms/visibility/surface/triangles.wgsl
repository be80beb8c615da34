// Draws a mesh's triangles, and tests points against them. It goes with grid.wgsl.

// The x, y, z of each triangle's three corners.
@group(0) @binding(3) var<storage, read> elements: array<f32>;

fn cornerAt(at: u32) -> vec3f {
  return vec3f(elements[at], elements[at + 1u], elements[at + 2u]);
}

// One thread draws one stripe of one triangle.
@compute @workgroup_size(64)
fn draw(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let task = tasks[params.firstTask + group.x];
  if (lane >= task.count) {
    return;
  }
  let view = projections[task.pair];
  let at = 9u * (view.firstElement + task.first + lane);
  let first = cornerAt(at);
  let toFirst = first - view.eye;
  let scale = 1.0 / (abs(toFirst.x) + abs(toFirst.y) + abs(toFirst.z));
  let u = (cornerAt(at + 3u) - first) * scale;
  let v = (cornerAt(at + 6u) - first) * scale;
  let normal = cross(u, v);
  let distance = dot(normal, toFirst);
  let a = homogeneous(view, toFirst * scale);
  let ab = homogeneous(view, u);
  let ac = homogeneous(view, v);
  let depths = a.z + vec3f(0.0, ab.z, ac.z);
  if (!(abs(distance) * scale > ROUNDING * length(normal) && any(depths > vec3f(0.0)))) {
    return;
  }
  var rows = vec2f(-FAR, FAR);
  var nearest = FAR;
  if (all(depths > vec3f(0.0))) {
    let each = (a.y + vec3f(0.0, ab.y, ac.y)) / depths;
    rows = vec2f(min(each.x, min(each.y, each.z)) - SEAM, max(each.x, max(each.y, each.z)) + SEAM);
    nearest = scale / min(depths.x, min(depths.y, depths.z));
  }
  let planes = transpose(mat4x3f(cross(a, ab), cross(a + ab, ac - ab), cross(ac, a), cross(ac, a)) * sign(distance));
  let sides = sidesOf(planes[0], planes[1], planes[2], SEAM);
  fill(view, task, rows, sides, sides, slopesOf(view, normal) / distance, nearest);
}

// A point is hidden if the mesh, interpolated between the four cells around it, is in front of it by more than the
// points deviate from the mesh.
fn answerOf(view: Projection, pair: u32, point: u32) -> u32 {
  let offset = positionOf(point) - view.eye;
  let landing = land(view, pair, offset, offset);
  let drawn = landing.drawn;
  let sides = mix(drawn.xy, drawn.zw, landing.within.y);
  let mesh = mix(sides.x, sides.y, landing.within.x);
  // The lesser of two differences, so that an outline between the cells does not pass for a slope.
  let slopes = min(abs(drawn.yz - drawn.x), abs(drawn.w - drawn.zy)) / (mesh * view.step + 1e-20);
  let slant = min(MAX_SLANT, sqrt(1.0 + dot(slopes, slopes)));
  let lift = view.deviation * landing.perDepth;
  let reach = lift * slant + CREASE_CELLS * view.step + ROUNDING;
  return answerFor(view, landing, landing.isInside & (mesh * max(0.5, 1.0 - reach) <= 1.0), lift);
}
