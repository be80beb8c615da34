// Where an edge would collapse to, and at what cost; follows mesh.wgsl.

// Each vertex's planes, and after those the planes themselves; see holds.ts.
@group(0) @binding(9) var<storage, read> holds: array<u32>;

const PLANE_WORDS = 6u;
const PLANE_BITS = 10u;
const MAX_PLANES = 1023u;
const LEAST_INDEPENDENCE = 1e-4;

struct Offer {
  // The two quadrics merged, about the new position.
  quadric: Quadric,
  position: vec3f,
  key: u32,
  planes: u32,
}

// Whether a is the end that stays.
fn isKept(a: u32, aKind: u32, b: u32, bKind: u32) -> bool {
  return select(aKind > bKind, a < b, aKind == bKind);
}

// Solves (M + pull I) s = b by symmetric elimination; the pull keeps every pivot positive.
fn solveDamped(q: Quadric, pull: f32, b: vec3f) -> vec3f {
  let diagonal = q.diagonal + pull;
  let byX = q.mixed.zy / diagonal.x;
  let yPivot = diagonal.y - byX.x * q.mixed.z;
  let zByY = (q.mixed.x - byX.x * q.mixed.y) / yPivot;
  let yRest = b.y - byX.x * b.x;
  let z = (b.z - byX.y * b.x - zByY * yRest) / (diagonal.z - byX.y * q.mixed.y - zByY * zByY * yPivot);
  let y = yRest / yPivot - zByY * z;
  return vec3f(b.x / diagonal.x - byX.x * y - byX.y * z, y, z);
}

fn planeAt(plane: u32) -> u32 {
  return params.vertexCount + PLANE_WORDS * plane;
}

fn normalOfPlane(plane: u32) -> vec3f {
  let at = planeAt(plane);
  return bitcast<vec3f>(vec3u(holds[at], holds[at + 1u], holds[at + 2u]));
}

struct Held {
  step: vec3f,
  planes: u32,
}

// Brings a step from `origin` into the planes of two vertices. Where they conflict, the smaller face yields.
fn holdToPlanes(q: Quadric, origin: vec3f, step: vec3f, both: vec2u) -> Held {
  // The shortest step that reaches every plane, and the projection onto the directions that are left free.
  var base = vec3f(0.0);
  var free = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
  var isOutside = false;
  var planes = 0u;
  var shift = 0u;
  var rest = both;
  while (any(rest != vec2u(0u))) {
    let firsts = select(rest & vec2u(MAX_PLANES), vec2u(MAX_PLANES), rest == vec2u(0u));
    let plane = min(firsts.x, firsts.y);
    rest = select(rest, rest >> vec2u(PLANE_BITS), firsts == vec2u(plane));
    let at = planeAt(plane);
    let normal = normalOfPlane(plane);
    let across = free * normal;
    if (squared(across) >= LEAST_INDEPENDENCE) {
      let gap = bitcast<f32>(holds[at + 3u]) - dot(normal, origin);
      let fraction = across / squared(across);
      isOutside |= abs(gap - dot(normal, step)) >= bitcast<f32>(holds[at + 4u]);
      base += fraction * (gap - dot(normal, base));
      free -= mat3x3f(fraction * across.x, fraction * across.y, fraction * across.z);
      planes |= plane << shift;
      shift += PLANE_BITS;
    }
  }
  var inside = step;
  if (!USES_VOLUME) {
    // Pulling towards the free solution, not the midpoint, leaves the corner of a border where it is.
    let pull = params.midpointPull * dot(q.diagonal, vec3f(1.0)) + 1e-12;
    let m = free * mat3x3f(q.diagonal.x, q.mixed.z, q.mixed.y, q.mixed.z, q.diagonal.y, q.mixed.x, q.mixed.y, q.mixed.x, q.diagonal.z);
    let s = m * free;
    let system = Quadric(vec3f(s[0].x, s[1].y, s[2].z), 0.0, vec3f(s[1].z, s[2].x, s[0].y), 0.0, vec3f(0.0), 0.0);
    inside = solveDamped(system, pull, free * (pull * step - q.linear) - m * base);
  }
  return Held(select(step, base + free * inside, isOutside), planes);
}

// Two sets of linear fits, pooled, gain the square of the difference between their means.
fn withFieldDifferences(start: Quadric, a: u32, b: u32, edge: vec3f) -> Quadric {
  var q = start;
  let aWeight = fields[firstField(a)].x;
  let bWeight = fields[firstField(b)].x;
  let weight = aWeight * bWeight / max(aWeight + bWeight, 1e-30);
  for (var channel = 1u; channel <= CHANNEL_COUNT; channel++) {
    let own = fields[firstField(a) + channel];
    let other = fields[firstField(b) + channel];
    q = plusSquare(q, weight, own.xyz - other.xyz, own.w - other.w + dot(other.xyz, edge));
  }
  return q;
}

// The volume that a vertex's triangles sweep as it moves along the edge.
fn sweptVolume(vertex: u32, position: vec3f, edge: vec3f) -> f32 {
  var sum = 0.0;
  for (var corner = states[vertex].head; corner != NONE; corner = corners[corner].next) {
    let others = otherVertices(corner);
    if (others.x != NONE) {
      sum += abs(dot(edge, cross(vertices[others.x].position - position, vertices[others.y].position - position)));
    }
  }
  return sum / 6.0;
}

fn costOf(error: f32, area: f32, edge: vec3f, a: u32, b: u32) -> f32 {
  let lengthSquared = squared(edge);
  // The jitter breaks ties, which a regular mesh is full of. It is a float of one to a sixteenth more.
  let jitter = bitcast<f32>(0x3f800000u | (scramble(min(a, b) + max(a, b) * 0x9e3779b1u) >> 13u));
  return ((error + params.lengthCost * lengthSquared * (area + lengthSquared)) / (sqrt(area) * sqrt(sqrt(area))) + 1e-30) * jitter;
}

fn roughKey(a: u32, own: Vertex, b: u32) -> u32 {
  let edge = vertices[b].position - own.position;
  let cost = costOf(max(0.0, shifted(own.quadric, edge).constant), 2.0 * own.quadric.area + 1e-20, edge, a, b);
  return select(BLOCKED_KEY, bitcast<u32>(cost), cost < 1e38);
}

// The offer is the same, up to rounding, whichever end is a.
fn collapseCost(a: u32, own: Vertex, b: u32, other: Vertex) -> Offer {
  let edge = other.position - own.position;
  var q = plus(own.quadric, shifted(other.quadric, -edge));
  if (CHANNEL_COUNT > 0u) {
    q = withFieldDifferences(q, a, b, edge);
  }
  let area = q.area + 1e-20;
  var fraction = select(select(1.0, 0.0, own.kind > other.kind), 0.5, own.kind == other.kind);
  var step = fraction * edge;
  var error = 0.0;

  if (USES_VOLUME) {
    // The midpoint and both ends are tried. The quadric holds only lines, tips and attributes.
    let fractions = select(vec3f(fraction), vec3f(0.5, 0.0, 1.0), own.kind == other.kind);
    let volumes = q.volume + fractions * sweptVolume(a, own.position, edge) + (1.0 - fractions) * sweptVolume(b, other.position, edge);
    let errors = volumes * volumes / area + vec3f(shifted(q, fractions.x * edge).constant, shifted(q, fractions.y * edge).constant, shifted(q, fractions.z * edge).constant);
    error = min(errors.x, min(errors.y, errors.z));
    let best = select(select(2u, 1u, errors.y == error), 0u, errors.x == error);
    q.volume = volumes[best];
    fraction = fractions[best];
    step = fraction * edge;
  } else if (max(own.kind, other.kind) != FIXED) {
    let pull = params.midpointPull * dot(q.diagonal, vec3f(1.0)) + 1e-12;
    step = solveDamped(q, pull, pull * step - q.linear);
    fraction = -1.0;
  }
  var planes = 0u;
  if (HAS_PLANES) {
    let both = vec2u(holds[a], holds[b]);
    planes = select(both.y, both.x, own.kind > other.kind);
    if (max(own.kind, other.kind) != FIXED) {
      let held = holdToPlanes(q, own.position, step, both);
      error += q.area * squared(held.step - step);
      fraction = select(-1.0, fraction, all(held.step == step));
      step = held.step;
      planes = held.planes;
    }
  }
  q = shifted(q, step);
  error = max(0.0, select(q.constant, error, USES_VOLUME));

  let cost = costOf(error, area, edge, a, b);
  let isAllowed = min(own.kind, other.kind) != FIXED && error <= params.maxDeviation * params.maxDeviation * area && cost < 1e38;
  return Offer(q, select(own.position + step, other.position, fraction == 1.0), select(BLOCKED_KEY, bitcast<u32>(cost), isAllowed), planes);
}

// Finds the vertex's cheapest collapse above its floor. A fixed vertex leaves that to its neighbours.
fn costVertex(vertex: u32) {
  let own = vertices[vertex];
  let floor = states[vertex].floor;
  var key = select(DEAD_KEY, BLOCKED_KEY, own.kind == FIXED);
  var partner = vertex;
  // Round an interior vertex, each neighbour is the next vertex of one corner; a line's may be only a previous one.
  var side = 0u;
  var corner = select(states[vertex].head, NONE, own.kind == FIXED);
  while (corner != NONE) {
    let other = corners[otherCorners(corner)[side]].vertex;
    if (other != NONE) {
      var offered: u32;
      if (params.isRough != 0u) {
        offered = roughKey(vertex, own, other);
      } else {
        offered = collapseCost(vertex, own, other, vertices[other]).key;
      }
      let usable = select(BLOCKED_KEY, offered, offered > floor);
      partner = select(partner, other, usable < key);
      key = min(key, usable);
    }
    side = select(0u, 1u - side, own.kind != INTERIOR);
    corner = select(corner, corners[corner].next, side == 0u);
  }
  states[vertex].partner = partner;
  states[vertex].key = key;
}
