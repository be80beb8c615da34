// Draws a cloud's surfels, and tests its points against them. It goes with grid.wgsl.

// Explained in ../surfels/surfel.as.ts.
struct Surfel {
  normal: vec3f,
  offset: f32,
  centre: vec3f,
  sizes: u32,
  sides: array<vec4u, 2>,
}

@group(0) @binding(3) var<storage, read> elements: array<Surfel>;
// Two points to a word.
@group(0) @binding(8) var<storage, read> surfelOf: array<u32>;

// One signed byte of each of four words, from -1 to 1.
fn bytesOf(words: vec4u, byte: u32) -> vec4f {
  return vec4f(bitcast<vec4i>(words << vec4u(24u - 8u * byte)) >> vec4u(24u)) * (1.0 / 127.0);
}

fn along(x: vec4f, y: vec4f, z: vec4f, direction: vec3f) -> vec4f {
  return x * direction.x + y * direction.y + z * direction.z;
}

fn surfelSides(view: Projection, words: vec4u, toCentre: vec3f, radius: f32, inverseDepth: vec3f) -> Sides {
  let x = bytesOf(words, 0u);
  let y = bytesOf(words, 1u);
  let z = bytesOf(words, 2u);
  let reach = bytesOf(words, 3u) * radius + along(x, y, z, toCentre);
  return sidesOf(
    reach * inverseDepth.x - along(x, y, z, view.perColumn),
    reach * inverseDepth.y - along(x, y, z, view.perRow),
    reach * inverseDepth.z - along(x, y, z, view.firstRay),
    0.0,
  );
}

// One thread draws one stripe of one surfel. A blob is drawn as a section that faces the eye, and that the
// longer the blob is, the more nearly holds its axis.
@compute @workgroup_size(64)
fn draw(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let task = tasks[params.firstTask + group.x];
  if (lane >= task.count) {
    return;
  }
  let view = projections[task.pair];
  let surfel = elements[view.firstElement + task.first + lane];
  // A stray is set back, so that it does not hide a slope that it lies on.
  let toCentre = (surfel.centre - view.eye) * select(1.0, 1.0 + POINT_RADII * view.pointRadius * view.step, (surfel.sizes >> 20u) == 0u);
  let centre = homogeneous(view, toCentre);
  let range = length(toCentre);
  let isBlob = all(surfel.normal == vec3f(0.0));
  var normal = surfel.normal;
  if (isBlob) {
    let words = surfel.sides[0];
    let axis = vec3f(bytesOf(words, 0u).x, bytesOf(words, 1u).x, bytesOf(words, 2u).x);
    let halves = bytesOf(words, 3u);
    normal = normalize(toCentre - 0.95 * (1.0 - halves.y / halves.x) * dot(toCentre, axis) * axis);
  }
  let distance = dot(normal, toCentre);
  let radius = max(bitcast<f32>((surfel.sizes >> 20u) << 19u), select(0.0, view.pointRadius * view.step * centre.z, isBlob));
  let tilt = dot(normal, view.toDepth);
  let halfDepth = radius * sqrt(max(0.0, 1.0 - tilt * tilt));
  if (!(abs(distance) > EDGE_ON * range && centre.z + halfDepth > 0.0)) {
    return;
  }
  var rows = vec2f(-FAR, FAR);
  var nearest = FAR;
  if (centre.z > halfDepth) {
    let row = centre.y / centre.z;
    nearest = 1.0 / (centre.z - halfDepth);
    rows = row + vec2f(-radius, radius) * length(cross(view.toRow - row * view.toDepth, normal)) * nearest;
  }
  let inverseDepth = slopesOf(view, normal) / distance;
  let some = surfelSides(view, surfel.sides[0], toCentre, radius, inverseDepth);
  let others = surfelSides(view, surfel.sides[1], toCentre, radius, inverseDepth);
  fill(view, task, rows, some, others, inverseDepth, nearest);
}

// A point is moved on to its surfel. It is hidden if any of the four cells around it is nearer than both the point and
// the surfel's plane at that cell, by more than the surfel's tolerance. A slanted view stretches that tolerance, unless
// what lies in front is another surface.
fn answerOf(view: Projection, pair: u32, point: u32) -> u32 {
  let index = view.firstElement + ((surfelOf[point / 2u] >> (16u * (point % 2u))) & 0xffffu);
  let normal = elements[index].normal;
  let signed = elements[index].offset - dot(normal, view.eye);
  let measured = positionOf(point) - view.eye;
  let landing = land(view, pair, measured, measured - (dot(normal, measured) - signed) * normal);

  let sizes = elements[index].sizes;
  let leastCosine = f32(sizes & 31u) / 128.0;
  let cosine = max(leastCosine, select(0.0, f32((sizes >> 5u) & 7u) / 16.0, signed < 0.0));
  let isFaced = signed * signed >= cosine * cosine * dot(measured, measured);
  let lift = bitcast<f32>(((sizes >> 8u) & 0xfffu) << 19u) * landing.perDepth + ROUNDING;
  let distance = abs(signed) * landing.perDepth;
  let slopes = slopesOf(view, normal) * select(1.0, -1.0, signed < 0.0);
  let own = dot(slopes, vec3f(landing.cell, 1.0)) + vec4f(0.0, slopes.x, slopes.y, slopes.x + slopes.y);
  let isBlob = all(normal == vec3f(0.0));
  let reach = select(MAX_SLANT * lift + MAX_SLOPE * view.step, lift + POINT_RADII * view.pointRadius * view.step, isBlob);
  let drawn = landing.drawn;
  let nearest = max(max(drawn.x, drawn.y), max(drawn.z, drawn.w));
  let farthest = min(min(drawn.x, drawn.y), min(drawn.z, drawn.w));
  let isOther = (leastCosine < FLAT_COSINE) & ((nearest - farthest) * distance < OTHER_SLOPE * (abs(slopes.x) + abs(slopes.y)));
  let isPastReach = (nearest * max(0.5, 1.0 - reach) > 1.0) | (isOther & (farthest * (1.0 - OTHER_SLANT * lift) > 1.0));
  let isBeforePlane = drawn * (distance * (1.0 - RIM_CELLS * view.step) - lift * min(1.0, MAX_SLANT * distance)) > max(own, vec4f(distance));
  return answerFor(view, landing, landing.isInside & isFaced & !(isPastReach | any(isBeforePlane)), lift);
}
