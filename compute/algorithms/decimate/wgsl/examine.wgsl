// Whether an edge may collapse; follows cost.wgsl.

// Up to four triangles on an edge: their third vertices, and their wedges at each end. Unused places are NONE.
struct Edge {
  count: u32,
  apexes: vec4u,
  keptWedges: vec4u,
  goneWedges: vec4u,
}

// What a walk round one end finds.
struct Fan {
  isSound: bool,
  // Triangles that stay, and the sides of the edge that they are on.
  count: u32,
  sides: vec4<bool>,
  // Whether one of them joins two apexes.
  spansApexes: bool,
  // A Bloom filter of the neighbours that are not apexes.
  neighbours: vec4u,
}

fn findEdge(kept: u32, gone: u32) -> Edge {
  var edge = Edge(0u, vec4u(NONE), vec4u(NONE), vec4u(NONE));
  for (var corner = states[gone].head; corner != NONE; corner = corners[corner].next) {
    let others = otherVertices(corner);
    if (any(others == vec2u(kept))) {
      let places = otherCorners(corner);
      edge.count++;
      edge.apexes = vec4u(others.x ^ others.y ^ kept, edge.apexes.xyz);
      edge.keptWedges = vec4u(wedgeAt(select(places.y, places.x, others.x == kept)), edge.keptWedges.xyz);
      edge.goneWedges = vec4u(wedgeAt(corner), edge.goneWedges.xyz);
    }
  }
  return edge;
}

fn filterBits(vertex: u32) -> vec4u {
  return vec4u(1u) << ((vec4u(scramble(vertex)) >> vec4u(0u, 5u, 10u, 15u)) & vec4u(31u));
}

fn hasNeighbour(vertex: u32, neighbour: u32) -> bool {
  var isFound = false;
  for (var corner = states[vertex].head; corner != NONE; corner = corners[corner].next) {
    isFound |= any(otherVertices(corner) == vec2u(neighbour));
  }
  return isFound;
}

// Where the merged vertex is, and the mean normal of the surface that it stands for.
struct Place {
  position: vec3f,
  facing: vec3f,
  planes: u32,
}

const JOINS_FACE = 0.99;
// As in holds.as.ts.
const DENT_COSINE = 0.75;

fn planesIn(planes: u32) -> vec3u {
  return (vec3u(planes) >> vec3u(0u, PLANE_BITS, 2u * PLANE_BITS)) & vec3u(MAX_PLANES);
}

// For each of three planes, whether the vertex is held to it.
fn isHeldTo(vertex: u32, planes: vec3u) -> vec3<bool> {
  let own = planesIn(holds[vertex]);
  return ((planes == own.xxx) | (planes == own.yyy) | (planes == own.zzz)) & (planes != vec3u(0u));
}

// The last wall of a pocket turns by a right angle as it joins the face.
fn joinsFace(place: Place, ends: vec2u, normal: vec3f) -> bool {
  let planes = planesIn(place.planes);
  let isShared = isHeldTo(ends.x, planes) & isHeldTo(ends.y, planes);
  let first = select(select(select(0u, planes.z, isShared.z), planes.y, isShared.y), planes.x, isShared.x);
  return dot(normalOfPlane(first), normal) > JOINS_FACE * length(normal);
}

// Whether triangles that lie off one of the flat faces would spread over it; see holds.as.ts.
fn dentsFace(kept: u32, gone: u32, place: Place) -> bool {
  let planes = planesIn(place.planes);
  let normals = mat3x3f(normalOfPlane(planes.x), normalOfPlane(planes.y), normalOfPlane(planes.z));
  var lost = vec3f(0.0);
  var isCovered = vec3(false);
  for (var isGone = 0u; isGone < 2u; isGone++) {
    let vertex = select(kept, gone, isGone == 1u);
    for (var corner = states[vertex].head; corner != NONE; corner = corners[corner].next) {
      let ends = otherVertices(corner);
      let isLost = any(ends == vec2u(kept ^ gone ^ vertex));
      if (ends.x == NONE || (isLost && isGone == 1u)) {
        continue;
      }
      let b = vertices[ends.x].position;
      let side = vertices[ends.y].position - b;
      let after = select(cross(b - place.position, side), vec3f(0.0), isLost);
      let isInFace = isHeldTo(ends.x, planes) & isHeldTo(ends.y, planes);
      lost += select(vec3f(0.0), cross(b - vertices[vertex].position, side) * normals, isInFace & isHeldTo(vertex, planes));
      lost -= select(vec3f(0.0), after * normals, isInFace);
      isCovered |= !isInFace & (after * normals > vec3f(DENT_COSINE * length(after)));
    }
  }
  let areas = bitcast<vec3f>(vec3u(holds[planeAt(planes.x) + 5u], holds[planeAt(planes.y) + 5u], holds[planeAt(planes.z) + 5u]));
  return any(isCovered & (lost > 2.0 * areas));
}

// The triangle may not turn over, become a sliver or grow too long as its corner moves. Nor may it
// turn further from the surface once it is well off it, or many small turns would flip it.
fn keepsShape(before: vec3f, place: Place, ends: vec2u) -> bool {
  let b = vertices[ends.x].position;
  let c = vertices[ends.y].position;
  let after = place.position;
  let old = cross(b - before, c - b);
  let normal = cross(b - after, c - b);
  let oldSize = length(old);
  let size = length(normal);
  let longestNew = max(squared(b - after), squared(c - after));
  let longest = max(longestNew, squared(c - b));
  let wasFlat = oldSize <= 1e-6 * longest;
  let spread = 1.0 - squared(place.facing);
  let excess = max(0.0, spread - params.reliefSpread);
  let leastFacing = min(params.minFacing * (1.0 - spread) - params.facingRelief * excess * excess, select(dot(old, place.facing) / oldSize - 0.01, 0.0, wasFlat));
  var isUpright = (wasFlat | (dot(old, normal) > params.minTurnCosine * oldSize * size)) & (dot(normal, place.facing) >= leastFacing * size);
  if (HAS_PLANES) {
    isUpright |= joinsFace(place, ends, normal);
  }
  return all(before == after) | (isUpright & (size >= min(params.minHeight * longest, 0.99 * oldSize)) & (longestNew <= params.maxEdge * params.maxEdge));
}

// A neighbour that the other end has too, and that is not an apex, breaks the link condition.
fn inspectFan(vertex: u32, other: u32, place: Place, edge: Edge, ownWedges: vec4u, otherFilter: vec4u, isGone: bool) -> Fan {
  var fan = Fan(true, 0u, vec4(false), false, vec4u(0u));
  let before = vertices[vertex].position;
  for (var corner = states[vertex].head; corner != NONE && fan.isSound; corner = corners[corner].next) {
    let ends = otherVertices(corner);
    if (ends.x == NONE || any(ends == vec2u(other))) {
      continue;
    }
    let sides = ownWedges == vec4u(wedgeAt(corner));
    let isApex = vec2(any(edge.apexes == ends.xxxx), any(edge.apexes == ends.yyyy));
    let firstBits = select(filterBits(ends.x), vec4u(0u), isApex.x);
    let secondBits = select(filterBits(ends.y), vec4u(0u), isApex.y);
    fan.count++;
    fan.sides |= sides;
    fan.spansApexes |= all(isApex);
    fan.neighbours |= firstBits | secondBits;
    // A wedge of the gone end that is not on the edge would have no wedge to become.
    fan.isSound = (any(sides) | !isGone) & keepsShape(before, place, ends);
    if (all((firstBits & otherFilter) != vec4u(0u)) && hasNeighbour(other, ends.x)) {
      fan.isSound = false;
    }
    if (all((secondBits & otherFilter) != vec4u(0u)) && hasNeighbour(other, ends.y)) {
      fan.isSound = false;
    }
  }
  return fan;
}

fn mayCollapse(kept: u32, gone: u32, place: Place, edge: Edge) -> bool {
  let isSeam = edge.count == 2u && edge.keptWedges.x != edge.keptWedges.y && edge.goneWedges.x != edge.goneWedges.y;
  let leavesLine = vertices[gone].kind != INTERIOR && edge.count == 2u && !isSeam;
  if (edge.count == 0u || edge.count > 4u || leavesLine) {
    return false;
  }
  let keptFan = inspectFan(kept, gone, place, edge, edge.keptWedges, vec4u(0u), false);
  let goneFan = inspectFan(gone, kept, place, edge, edge.goneWedges, keptFan.neighbours, true);
  // No part and no chart may vanish, and a tetrahedron may not fold flat.
  let sides = keptFan.sides | goneFan.sides;
  let folds = edge.count == 2u && edge.apexes.x != edge.apexes.y && keptFan.spansApexes && goneFan.spansApexes;
  if (HAS_PLANES) {
    if (place.planes != 0u && dentsFace(kept, gone, place)) {
      return false;
    }
  }
  return keptFan.isSound && goneFan.isSound && select(any(sides), all(sides.xy), isSeam) && !folds;
}

struct Proposal {
  kept: u32,
  gone: u32,
  kind: u32,
  offer: Offer,
  facing: vec3f,
  edge: Edge,
  isAllowed: bool,
}

// Checks the vertex's cheapest collapse. If it is not allowed, the vertex's floor is raised past it.
fn examine(vertex: u32) -> Proposal {
  let partner = states[vertex].partner;
  let own = vertices[vertex];
  let other = vertices[partner];
  let kept = select(partner, vertex, isKept(vertex, own.kind, partner, other.kind));
  let gone = vertex ^ partner ^ kept;
  let offer = collapseCost(vertex, own, partner, other);
  let edge = findEdge(kept, gone);
  let facings = mat2x4f(unpack4x8snorm(states[vertex].facing), unpack4x8snorm(states[partner].facing));
  let facing = (facings * vec2f(own.quadric.area, other.quadric.area)).xyz / (offer.quadric.area + 1e-20);
  let isAllowed = mayCollapse(kept, gone, Place(offer.position, facing, offer.planes), edge);
  if (!isAllowed) {
    // The margin covers a different rounding of the same cost in another kernel.
    states[vertex].floor = states[vertex].key + 1024u;
    states[vertex].key = STALE_KEY;
  }
  return Proposal(kept, gone, max(own.kind, other.kind), offer, facing, edge, isAllowed);
}
