// One workgroup measures the solid angle from one eye. arcs.ts describes the longitudes and heights.

override GROUP: u32;
override MAX_BINS: u32;

const CLUSTER = 16u;
const WORKING_RADIUS = 1.02;
const PI = 3.14159265358979;
// Longitudes are whole numbers here, so that the ends of arcs match exactly.
const SECTOR_BITS = 24u;
const HALF_SECTOR = 1 << (SECTOR_BITS - 1u);
const TURN = 4 << SECTOR_BITS;
// Results that are no solid angle.
const IN_DOUBT = -1.0;
const OUT_OF_ROOM = -2.0;

struct Params {
  firstEye: u32,
  triangleCount: u32,
  // Of each group's part of `lists`: first for clusters, then for edges. Then of its part of `entries`.
  clusterRoom: u32,
  arcRoom: u32,
  entryRoom: u32,
}

// A silhouette's part in one bin of longitudes. `start` holds the change of cover in its low three bits.
struct Entry {
  middle: f32,
  slope: f32,
  start: i32,
  end: i32,
}

@group(0) @binding(0) var<uniform> params: Params;
// Two for each cluster of edges, and then one for each cluster of triangles.
@group(0) @binding(1) var<storage, read> clusters: array<vec4f>;
// Two ends and two planes for each edge. An end's w is its point's number.
@group(0) @binding(2) var<storage, read> edges: array<vec4f>;
@group(0) @binding(3) var<storage, read> corners: array<vec4f>;
@group(0) @binding(4) var<storage, read> eyes: array<f32>;
@group(0) @binding(5) var<storage, read_write> angles: array<f32>;
@group(0) @binding(6) var<storage, read_write> lists: array<u32>;
@group(0) @binding(7) var<storage, read_write> entries: array<Entry>;

var<workgroup> liveCount: atomic<u32>;
var<workgroup> arcCount: atomic<u32>;
var<workgroup> entryCount: atomic<u32>;
var<workgroup> spanTotal: atomic<u32>;
var<workgroup> coverBehind: atomic<i32>;
var<workgroup> areaTotal: atomic<i32>;
// Not zero at the end if anything was too close to call, or if the silhouettes do not form loops.
var<workgroup> doubt: atomic<u32>;
var<workgroup> binStarts: array<u32, MAX_BINS>;
var<workgroup> binEnds: array<atomic<u32>, MAX_BINS>;

var<private> eye: vec3f;
var<private> range: f32;
var<private> axes: mat3x3f;

fn look(point: vec3f) -> vec3f {
  return point * axes + vec3f(0.0, 0.0, range);
}

fn scramble(value: u32) -> u32 {
  let mixed = (value + 1u) * 0x9e3779b1u;
  return (mixed ^ (mixed >> 15u)) * 0x85ebca6bu;
}

fn sideOf(plane: vec4f) -> i32 {
  return i32(sign(plane.w - dot(plane.xyz, eye)));
}

fn longitudeOf(point: vec2f) -> i32 {
  let isAcross = abs(point.x) >= abs(point.y);
  let turned = select(vec2f(point.y, -point.x), point, isAcross);
  let sector = select(1, 0, isAcross) + select(0, 2, turned.x < 0.0);
  let t = turned.y * sign(turned.x) / max(abs(turned.x), 1e-30);
  return ((sector << SECTOR_BITS) + HALF_SECTOR + i32(round(t * f32(HALF_SECTOR)))) & (TURN - 1);
}

struct Arc {
  first: vec3f,
  last: vec3f,
  start: i32,
  // Negative if the arc runs against the longitudes.
  span: i32,
}

fn arcOf(edge: u32) -> Arc {
  let first = look(edges[4u * edge].xyz);
  let last = look(edges[4u * edge + 1u].xyz);
  let longitude = longitudeOf(first.xy);
  let span = ((longitudeOf(last.xy) - longitude + TURN / 2) & (TURN - 1)) - TURN / 2;
  return Arc(first, last, (longitude + min(span, 0)) & (TURN - 1), span);
}

fn castBehind(triangle: u32) {
  let a = look(corners[3u * triangle].xyz);
  let b = look(corners[3u * triangle + 1u].xyz);
  let c = look(corners[3u * triangle + 2u].xyz);
  let depths = vec3f(a.z, b.z, c.z);
  let shares = cross(vec3f(a.x, b.x, c.x), vec3f(a.y, b.y, c.y));
  let least = min(min(shares.x, shares.y), shares.z);
  let greatest = max(max(shares.x, shares.y), shares.z);
  let margin = 1e-6 * dot(abs(a.xy) + abs(b.xy) + abs(c.xy), vec2f(1.0));
  if ((least < -margin && greatest > margin) || all(depths > vec3f(1e-4))) {
    return;
  }
  let depth = dot(abs(shares), depths) / max(abs(shares.x + shares.y + shares.z), 1e-30);
  if ((least <= margin && greatest >= -margin) || abs(depth) < 1e-4) {
    atomicAdd(&doubt, 1u);
  } else if (depth < 0.0) {
    atomicAdd(&coverBehind, 1);
  }
}

fn findCoverBehind(thread: u32) {
  let spheres = 2u * params.clusterRoom;
  for (var first = CLUSTER * thread; first < params.triangleCount; first += CLUSTER * GROUP) {
    let sphere = clusters[spheres + first / CLUSTER];
    let centre = look(sphere.xyz);
    if (centre.z <= sphere.w + 1e-4 && dot(centre.xy, centre.xy) <= sphere.w * sphere.w) {
      for (var triangle = first; triangle < min(first + CLUSTER, params.triangleCount); triangle++) {
        castBehind(triangle);
      }
    }
  }
}

// WGSL allows `atan` an error of thousands of last places. Halving the angle twice makes its series short.
fn arcTangent(rise: f32, run: f32) -> f32 {
  let ratio = min(rise, run) / max(rise, run);
  let half = ratio / (1.0 + sqrt(1.0 + ratio * ratio));
  let quarter = half / (1.0 + sqrt(1.0 + half * half));
  let s = quarter * quarter;
  let angle = 4.0 * quarter * (1.0 - s * (1.0 / 3.0 - s * (1.0 / 5.0 - s * (1.0 / 7.0 - s / 9.0))));
  return select(angle, PI / 2.0 - angle, rise > run);
}

// Of the spherical triangle between a stretch of an entry and the pole ahead.
fn areaAhead(entry: Entry, ends: vec2i) -> f32 {
  let t = vec2f(ends) / f32(HALF_SECTOR);
  let h = entry.middle + entry.slope * t;
  let flat = 1.0 + t * t;
  let sum = sqrt(flat + h * h) + abs(h);
  let stereographic = select(sum / flat, 1.0 / sum, h > vec2f(0.0));
  let product = stereographic.x * stereographic.y;
  return 2.0 * arcTangent(product * f32(ends.y - ends.x) / f32(HALF_SECTOR), 1.0 + product * (1.0 + t.x * t.y));
}

// The signed area ahead of those stretches of an entry that have nothing on one side.
fn exposedArea(base: u32, own: u32, binBits: u32) -> f32 {
  let entry = entries[base + own];
  var at = entry.start >> 3u;
  let middle = (at & -(2 * HALF_SECTOR)) + HALF_SECTOR;
  let first = binStarts[at >> binBits];
  let end = atomicLoad(&binEnds[at >> binBits]);
  var area = 0.0;
  while (at < entry.end) {
    var cover = atomicLoad(&coverBehind);
    var nextCrossing = entry.end;
    var nextVertex = entry.end;
    // Where an arc ends another mostly begins. This stays zero if all that lie ahead pair off.
    var unpaired = 0u;
    for (var index = first; index < end; index++) {
      let other = entries[base + index];
      let start = other.start >> 3u;
      let change = (other.start & 7) - 4;
      let gap = entry.middle - other.middle;
      let widening = entry.slope - other.slope;
      // `other` is the lower of the two up to `crossing` if it begins so, and otherwise from there on.
      let doCross = abs(gap) < 2.0 * abs(widening);
      let offset = i32(round(-gap / select(1.0, widening, doCross) * f32(HALF_SECTOR)));
      let crossing = select(2 * TURN, middle + offset, doCross);
      let beginsLower = select(gap > 0.0 || (gap == 0.0 && index < own), widening < 0.0, doCross);
      cover += select(0, change, start <= at && at < other.end && (at < crossing) == beginsLower);
      if (crossing > at && crossing >= start && crossing <= other.end) {
        nextCrossing = min(nextCrossing, crossing);
      }
      if (start > at && start < entry.end && (start < crossing) == beginsLower) {
        unpaired += u32(change) * scramble(u32(start));
        nextVertex = min(nextVertex, start);
      }
      if (other.end > at && other.end < entry.end && (other.end < crossing) == beginsLower) {
        unpaired -= u32(change) * scramble(u32(other.end));
        nextVertex = min(nextVertex, other.end);
      }
    }
    let next = select(min(nextCrossing, nextVertex), nextCrossing, unpaired == 0u);
    let role = i32(cover + (entry.start & 7) - 4 > 0) - i32(cover > 0);
    if (role != 0) {
      area += f32(role) * areaAhead(entry, vec2i(at, next) - middle);
    }
    at = next;
  }
  return area;
}

fn addEntries(base: u32, listed: u32, binBits: u32) {
  let arc = arcOf(listed >> 3u);
  let way = select(-1, 1, arc.span > 0);
  let normal = cross(arc.first, arc.last - arc.first);
  let line = f32(-way) * normal.xy / max(max(abs(normal.z), 1e-12 * (abs(normal.x) + abs(normal.y))), 1e-30);
  let change = way * (i32(listed & 7u) - 4);
  let end = arc.start + abs(arc.span);
  for (var at = arc.start; at < end;) {
    let next = min(end, ((at >> binBits) + 1) << binBits);
    let start = at & (TURN - 1);
    let sector = start >> SECTOR_BITS;
    let turned = select(line, vec2f(line.y, -line.x), (sector & 1) == 1) * select(1.0, -1.0, sector > 1);
    entries[base + atomicAdd(&binEnds[start >> binBits], 1u)] =
      Entry(turned.x, turned.y, (start << 3u) + change + 4, start + next - at);
    at = next;
  }
}

@compute @workgroup_size(GROUP)
fn measure(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = params.firstEye + group.x;
  eye = vec3f(eyes[3u * index], eyes[3u * index + 1u], eyes[3u * index + 2u]);
  range = length(eye);
  let ahead = -eye / range;
  let across = normalize(cross(ahead, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(ahead.x) < 0.7)));
  axes = mat3x3f(across, cross(ahead, across), ahead);
  let live = group.x * (params.clusterRoom + params.arcRoom);
  let silhouettes = live + params.clusterRoom;
  let base = group.x * params.entryRoom;

  if (range <= WORKING_RADIUS) {
    findCoverBehind(thread);
  }
  for (var cluster = thread; cluster < params.clusterRoom; cluster += GROUP) {
    let ball = clusters[2u * cluster];
    let cone = clusters[2u * cluster + 1u];
    if (abs(dot(ball.xyz - eye, cone.xyz)) <= cone.w * distance(ball.xyz, eye) + ball.w) {
      lists[live + atomicAdd(&liveCount, 1u)] = cluster;
    }
  }
  workgroupBarrier();
  storageBarrier();

  let candidates = CLUSTER * atomicLoad(&liveCount);
  for (var candidate = thread; candidate < candidates; candidate += GROUP) {
    let edge = CLUSTER * lists[live + candidate / CLUSTER] + candidate % CLUSTER;
    let surplusOnLeft = sideOf(edges[4u * edge + 2u]) + sideOf(edges[4u * edge + 3u]);
    if (surplusOnLeft != 0) {
      let place = min(atomicAdd(&arcCount, 1u), params.arcRoom - 1u);
      lists[silhouettes + place] = (edge << 3u) + u32(surplusOnLeft + 4);
    }
  }
  workgroupBarrier();
  storageBarrier();

  let hasArcRoom = atomicLoad(&arcCount) <= params.arcRoom;
  let arcs = select(0u, atomicLoad(&arcCount), hasArcRoom);
  var spans = 0u;
  var doubts = 0u;
  for (var place = thread; place < arcs; place += GROUP) {
    let listed = lists[silhouettes + place];
    let arc = arcOf(listed >> 3u);
    let edge = 4u * (listed >> 3u);
    spans += u32(abs(arc.span)) >> 12u;
    doubts += ((listed & 7u) - 4u) * (scramble(u32(edges[edge].w)) - scramble(u32(edges[edge + 1u].w)));
    // Directions are inexact from very near an edge.
    let along = arc.last - arc.first;
    let nearest = arc.first + along * saturate(-dot(arc.first, along) / max(dot(along, along), 1e-30));
    doubts += u32(dot(nearest, nearest) < 1e-5);
  }
  atomicAdd(&spanTotal, spans);
  atomicAdd(&doubt, doubts);
  workgroupBarrier();

  // The least work comes with bins about as wide as the mean arc.
  let meanSpan = max((atomicLoad(&spanTotal) / max(arcs, 1u)) << 12u, u32(TURN) / MAX_BINS);
  let binBits = min(firstLeadingBit(meanSpan), SECTOR_BITS);
  let bins = u32(TURN) >> binBits;
  for (var place = thread; place < arcs; place += GROUP) {
    let arc = arcOf(lists[silhouettes + place] >> 3u);
    let last = select(-1, (arc.start + abs(arc.span) - 1) >> binBits, arc.span != 0);
    for (var bin = arc.start >> binBits; bin <= last; bin++) {
      atomicAdd(&binEnds[u32(bin) & (bins - 1u)], 1u);
    }
  }
  workgroupBarrier();

  for (var bin = thread; bin < bins; bin += GROUP) {
    binStarts[bin] = atomicAdd(&entryCount, atomicLoad(&binEnds[bin]));
    atomicStore(&binEnds[bin], binStarts[bin]);
  }
  workgroupBarrier();

  let hasRoom = hasArcRoom && atomicLoad(&entryCount) <= params.entryRoom;
  for (var place = thread; place < select(0u, arcs, hasRoom); place += GROUP) {
    addEntries(base, lists[silhouettes + place], binBits);
  }
  workgroupBarrier();
  storageBarrier();

  // Areas are summed as whole numbers, so that their order does not matter. The sum may wrap on the way.
  let unit = min(4.0 * PI, 8.0 * PI / (range * range)) / 1e9;
  var area = 0;
  for (var own = thread; own < select(0u, atomicLoad(&entryCount), hasRoom); own += GROUP) {
    area += i32(round(exposedArea(base, own, binBits) / unit));
  }
  atomicAdd(&areaTotal, area);
  workgroupBarrier();

  if (thread == 0u) {
    let angle = f32(atomicLoad(&areaTotal)) * unit + select(0.0, 4.0 * PI, atomicLoad(&coverBehind) > 0);
    angles[index] = select(OUT_OF_ROOM, select(max(angle, 0.0), IN_DOUBT, atomicLoad(&doubt) != 0u), hasRoom);
  }
}
