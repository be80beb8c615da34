// Gives each vertex its kind, quadric and attribute fields; follows mesh.wgsl.

struct Seed {
  position: vec3f,
  head: u32,
}

@group(0) @binding(6) var<storage, read> seeds: array<Seed>;
@group(0) @binding(7) var<storage, read> channels: array<f32>;
@group(0) @binding(8) var<storage, read> weights: array<f32>;

const MAX_VALENCE = 128u;
const LOCKED_WEIGHT = 1e30;

// The two edges that leave a corner.
fn edgesAt(corner: u32, position: vec3f) -> mat2x3f {
  let others = otherVertices(corner);
  return mat2x3f(seeds[others.x].position - position, seeds[others.y].position - position);
}

// Planes alone would let a spike or a fin shrink for free, so its tip is held in the direction that it points.
fn withAnchoredTip(q: Quadric, facing: vec3f, isPointed: bool) -> Quadric {
  let fold = 1.0 - length(facing) / (q.area + 1e-20);
  let excess = max(0.0, fold - params.tipFold);
  let weight = q.area * params.tipWeight * excess * excess;
  if (fold < params.shapelessFold && !isPointed) {
    return plusSquare(q, weight, normalize(facing), 0.0);
  }
  return Quadric(q.diagonal + weight, q.area, q.mixed, q.volume, q.linear, q.constant);
}

// For the corner's two edges: 1 for a border, 0.5 for one side of a seam, and otherwise 0.
fn lineFractions(corner: u32, head: u32) -> vec2f {
  let ends = otherVertices(corner);
  let own = otherCorners(corner);
  let endWedges = vec2u(wedgeAt(own.x), wedgeAt(own.y));
  var fractions = vec2f(1.0);
  for (var other = head; other != NONE; other = corners[other].next) {
    let theirs = otherVertices(other);
    let places = otherCorners(other);
    let isNext = ends == theirs.xx;
    let isShared = (isNext | (ends == theirs.yy)) & vec2(other != corner);
    let theirWedges = select(vec2u(wedgeAt(places.y)), vec2u(wedgeAt(places.x)), isNext);
    let isSeam = (endWedges != theirWedges) | vec2(wedgeAt(corner) != wedgeAt(other));
    fractions = select(fractions, select(vec2f(0.0), vec2f(0.5), isSeam), isShared);
  }
  return fractions;
}

fn channelAt(corner: u32, channel: u32) -> f32 {
  return channels[select(corners[corner].vertex, wedgeAt(corner), HAS_WEDGES) * CHANNEL_COUNT + channel];
}

// The channel's gradient over the corner's triangle, and the corner's share of its area.
fn gradientAt(corner: u32, position: vec3f, channel: u32) -> vec4f {
  let edges = edgesAt(corner, position);
  let others = otherCorners(corner);
  let rises = vec2f(channelAt(others.x, channel), channelAt(others.y, channel)) - channelAt(corner, channel);
  let normal = cross(edges[0], edges[1]);
  let size = length(normal);
  let gradient = cross(rises.x * edges[1] - rises.y * edges[0], normal / size) / size;
  return vec4f(select(vec3f(0.0), gradient, size > 1e-12), size / 6.0);
}

// Each channel's mean gradient goes in the fields, and the spread of its gradients in the quadric.
fn withFields(start: Quadric, vertex: u32, seed: Seed) -> Quadric {
  var q = start;
  fields[firstField(vertex)].x = q.area;
  for (var channel = 0u; channel < CHANNEL_COUNT; channel++) {
    var mean = vec3f(0.0);
    for (var corner = seed.head; corner != NONE; corner = corners[corner].next) {
      let gradient = gradientAt(corner, seed.position, channel);
      mean += gradient.xyz * gradient.w / q.area;
    }
    for (var corner = seed.head; corner != NONE; corner = corners[corner].next) {
      let gradient = gradientAt(corner, seed.position, channel);
      q = plusSquare(q, gradient.w, gradient.xyz - mean, 0.0);
    }
    fields[firstField(vertex) + 1u + channel] = vec4f(mean, channelAt(seed.head, channel));
  }
  return q;
}

@compute @workgroup_size(64)
fn startVertices(@builtin(global_invocation_id) id: vec3u) {
  let vertex = params.first + id.x;
  if (vertex >= params.end) {
    return;
  }
  let seed = seeds[vertex];
  var q = Quadric();
  var facing = vec3f(0.0);
  var pointing = vec3f(0.0);
  var valence = 0u;
  // Each neighbour is added once as a next vertex and taken away once as a previous one.
  var imbalance = 0u;
  for (var corner = seed.head; corner != NONE && valence <= MAX_VALENCE; corner = corners[corner].next) {
    let edges = edgesAt(corner, seed.position);
    let normal = cross(edges[0], edges[1]);
    let size = length(normal);
    q = plusSquare(q, select(0.0, size / 6.0, !USES_VOLUME), normal / max(size, 1e-30), 0.0);
    q.area += size / 6.0;
    facing += normal / 6.0;
    pointing += edges[0] / max(length(edges[0]), 1e-30);
    valence++;
    let others = otherVertices(corner);
    imbalance += scramble(others.x) - scramble(others.y);
  }
  q = withAnchoredTip(q, facing, length(pointing) > params.pointedCosine * f32(valence));

  var borders = 0u;
  var seamSides = 0u;
  let mayBeOnLine = valence <= MAX_VALENCE && (imbalance != 0u || HAS_WEDGES);
  for (var corner = select(NONE, seed.head, mayBeOnLine); corner != NONE; corner = corners[corner].next) {
    let fractions = lineFractions(corner, seed.head);
    borders += u32(fractions.x == 1.0) + u32(fractions.y == 1.0);
    seamSides += u32(fractions.x == 0.5) + u32(fractions.y == 0.5);
    // The plane through each such edge, square to its triangle.
    let edges = edgesAt(corner, seed.position);
    let normal = cross(edges[0], edges[1]);
    let unit = normal / max(length(normal), 1e-30);
    q = plusSquare(q, fractions.x * params.lineWeight, cross(edges[0], unit), 0.0);
    q = plusSquare(q, fractions.y * params.lineWeight, cross(edges[1], unit), 0.0);
  }

  var weight = 1.0;
  if (params.hasWeights != 0u) {
    weight = weights[vertex];
  }
  let isFixed = valence > MAX_VALENCE || weight >= LOCKED_WEIGHT || (borders > 0u && params.locksBorders != 0u) || (seamSides > 0u && (seamSides != 4u || borders > 0u));
  if (CHANNEL_COUNT > 0u && seamSides == 0u && !isFixed && q.area > 0.0) {
    q = withFields(q, vertex, seed);
  }
  let gain = select(weight, 1.0, weight >= LOCKED_WEIGHT);
  let kind = select(select(INTERIOR, ON_LINE, borders + seamSides > 0u), FIXED, isFixed);
  vertices[vertex] = Vertex(seed.position, kind, Quadric(gain * q.diagonal, q.area, gain * q.mixed, 0.0, vec3f(0.0), 0.0));
  states[vertex].head = seed.head;
  states[vertex].facing = pack4x8snorm(vec4f(facing / (q.area + 1e-20), 0.0));
  states[vertex].key = select(STALE_KEY, DEAD_KEY, seed.head == NONE);
}
