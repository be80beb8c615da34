// One workgroup measures the solid angle from one eye. outline.ts describes the longitudes and heights.
// The silhouettes are cut into cells, in bins of longitude and rings round the line of sight. Each piece then needs
// only the others in its cell, and the cover count at the cell's corner.

override GROUP: u32;

const CLUSTER = 16u;
const WORKING_RADIUS = 1.02;
const PI = 3.14159265358979;
// Longitudes are whole numbers here, so that the ends of arcs match exactly.
const SECTOR_BITS = 24u;
const HALF_SECTOR = 1 << (SECTOR_BITS - 1u);
const TURN = 4 << SECTOR_BITS;

const MAX_CELL_BITS = 16u;
// Results that are no solid angle.
const IN_DOUBT = -1.0;
const OUT_OF_ROOM = -2.0;

struct Params {
  firstEye: u32,
  triangleCount: u32,
  // Of each group's part of `lists`, first for clusters and then for edges, and of `entries`. There is a cell for each arc.
  clusterRoom: u32,
  arcRoom: u32,
  entryRoom: u32,
}

// A silhouette's piece in one cell.
struct Entry {
  middle: f32,
  slope: f32,
  // The first longitude, then the two flags, then three bits for the change of cover.
  start: i32,
  // The ring, then the span in 25 bits.
  span: i32,
}

// The arc comes from, or goes on into, the ring below.
const FROM_BELOW = 8;
const TO_BELOW = 16;
const SPAN_BITS = 25u;

// An atomic load is a write on Direct3D, so what is read often has a plain copy.
struct Cell {
  first: u32,
  end: u32,
  // The cover count just below the cell, on the bin's first meridian.
  cover: i32,
  // The count of its entries, and later of those that are stored.
  tally: atomic<u32>,
  // Of the cover count across the cell, on that meridian.
  change: atomic<i32>,
}

@group(0) @binding(0) var<uniform> params: Params;
// Two for each cluster of edges, and then one for each cluster of triangles.
@group(0) @binding(1) var<storage, read> clusters: array<vec4f>;
// Two ends and two planes for each edge.
@group(0) @binding(2) var<storage, read> edges: array<vec4f>;
@group(0) @binding(3) var<storage, read> corners: array<vec4f>;
@group(0) @binding(4) var<storage, read> eyes: array<f32>;
@group(0) @binding(5) var<storage, read_write> angles: array<f32>;
@group(0) @binding(6) var<storage, read_write> lists: array<u32>;
@group(0) @binding(7) var<storage, read_write> entries: array<Entry>;
@group(0) @binding(8) var<storage, read_write> cells: array<Cell>;

var<workgroup> liveCount: atomic<u32>;
var<workgroup> arcCount: atomic<u32>;
var<workgroup> entryCount: atomic<u32>;
// The bits of the greatest `spread` of a silhouette's end.
var<workgroup> widest: atomic<u32>;
var<workgroup> coverBehind: atomic<i32>;
var<workgroup> areaTotal: atomic<i32>;
// Not zero at the end if anything was too close to call, or if the silhouettes do not form loops.
var<workgroup> doubt: atomic<u32>;

struct Totals {
  live: u32,
  arcs: u32,
  entries: u32,
  widest: f32,
  coverBehind: i32,
}

var<workgroup> totals: Totals;

var<private> eye: vec3f;
var<private> range: f32;
var<private> axes: mat3x3f;
// A bin is `1 << binBits` longitudes wide. Ring 0 is straight ahead, so a greater ring is a lower height.
var<private> binBits: u32;
var<private> rings: i32;
var<private> ringsPerSpread: f32;
var<private> firstCell: u32;
var<private> firstEntry: u32;

fn look(point: vec3f) -> vec3f {
  return point * axes + vec3f(0.0, 0.0, range);
}

fn scramble(value: u32) -> u32 {
  let mixed = (value + 1u) * 0x9e3779b1u;
  return (mixed ^ (mixed >> 15u)) * 0x85ebca6bu;
}

fn sideOf(plane: vec4f) -> f32 {
  return sign(plane.w - dot(plane.xyz, eye));
}

fn longitudeOf(point: vec2f) -> i32 {
  let isAcross = abs(point.x) >= abs(point.y);
  let turned = select(vec2f(point.y, -point.x), point, isAcross);
  let sector = select(1, 0, isAcross) + select(0, 2, turned.x < 0.0);
  let t = turned.y * sign(turned.x) / max(abs(turned.x), 1e-30);
  return ((sector << SECTOR_BITS) + HALF_SECTOR + wide(round(t * f32(HALF_SECTOR)))) & (TURN - 1);
}

// Grows from 0 straight ahead to 2 straight behind.
fn spreadOf(point: vec3f) -> f32 {
  let sideways = max(abs(point.x), abs(point.y));
  let fraction = sideways / max(sideways + abs(point.z), 1e-30);
  return select(2.0 - fraction, fraction, point.z > 0.0);
}

fn ringOf(point: vec3f) -> i32 {
  return i32(whole(min(floor(spreadOf(point) * ringsPerSpread), f32(rings - 1))));
}

fn cellAt(longitude: i32, ring: i32) -> u32 {
  return firstCell + u32((longitude >> binBits) * rings + ring);
}

fn castBehind(triangle: u32) {
  let a = look(corners[3u * triangle].xyz);
  let b = look(corners[3u * triangle + 1u].xyz);
  let c = look(corners[3u * triangle + 2u].xyz);
  let depths = vec3f(a.z, b.z, c.z);
  let fractions = cross(vec3f(a.x, b.x, c.x), vec3f(a.y, b.y, c.y));
  let least = min(min(fractions.x, fractions.y), fractions.z);
  let greatest = max(max(fractions.x, fractions.y), fractions.z);
  let margin = 1e-6 * dot(abs(a.xy) + abs(b.xy) + abs(c.xy), vec2f(1.0));
  if ((least < -margin && greatest > margin) || all(depths > vec3f(1e-4))) {
    return;
  }
  let depth = dot(abs(fractions), depths) / max(abs(fractions.x + fractions.y + fractions.z), 1e-30);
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

struct Stretch {
  end: i32,
  // 1 where cover begins at the entry, -1 where it ends, and otherwise 0.
  role: i32,
}

// The stretch of an entry from `at` over which its role stays the same.
fn stretchOf(own: u32, entry: Entry, at: i32, last: i32) -> Stretch {
  let middle = (at & -(2 * HALF_SECTOR)) + HALF_SECTOR;
  let cell = cellAt(at, entry.span >> SPAN_BITS);
  var cover = cells[cell].cover;
  var nextCrossing = last;
  var nextVertex = last;
  // Where an arc ends another mostly begins. This stays zero if all such ends ahead pair off.
  var unpaired = 0u;
  // How far the crossings ahead can bring the cover down.
  var drop = 0;
  let cellEnd = cells[cell].end;
  for (var index = cells[cell].first; index < cellEnd; index++) {
    let other = entries[firstEntry + index];
    let start = other.start >> 5u;
    let end = start + (other.span & ((1 << SPAN_BITS) - 1));
    let change = (other.start & 7) - 4;
    let gap = entry.middle - other.middle;
    let widening = entry.slope - other.slope;
    // `other` is the lower of the two up to `crossing` if it begins so, and otherwise from there on.
    let doCross = abs(gap) < 2.0 * abs(widening);
    let offset = wide(round(-gap / select(1.0, widening, doCross) * f32(HALF_SECTOR)));
    let crossing = select(2 * TURN, middle + offset, doCross);
    let beginsLower = select(gap > 0.0 || (gap == 0.0 && index < own), widening < 0.0, doCross);
    let atStart = change * (i32((start < crossing) == beginsLower) - i32((other.start & FROM_BELOW) != 0));
    let atEnd = change * (i32((other.start & TO_BELOW) != 0) - i32((end < crossing) == beginsLower));
    let atCrossing = select(0, select(change, -change, beginsLower), (start < crossing) & (crossing <= end));
    let steps = vec3i(atStart, atEnd, atCrossing);
    let places = vec3i(start, end, crossing);
    cover += dot(select(vec3i(), steps, places <= vec3i(at)), vec3i(1));
    let ahead = select(vec3i(), steps, (places > vec3i(at)) & (places < vec3i(last)));
    let next = select(places, vec3i(last), ahead == vec3i());
    nextVertex = min(nextVertex, min(next.x, next.y));
    nextCrossing = min(nextCrossing, next.z);
    unpaired += u32(ahead.x) * scramble(u32(start)) + u32(ahead.y) * scramble(u32(end));
    drop -= min(ahead.z, 0);
  }
  let beyond = cover + (entry.start & 7) - 4;
  let pairedEnd = select(nextCrossing, last, min(cover, beyond) > drop);
  return Stretch(select(min(nextCrossing, nextVertex), pairedEnd, unpaired == 0u), i32(beyond > 0) - i32(cover > 0));
}

// The signed areas ahead of the stretches that have nothing on one side, in whole units. One loop takes both the
// stretches and the entries in turn, so that no thread waits while another goes through a long entry.
fn exposedArea(thread: u32, count: u32, unit: f32) -> i32 {
  var area = 0;
  var at = 0;
  for (var own = thread; own < count;) {
    let entry = entries[firstEntry + own];
    let last = (entry.start >> 5u) + (entry.span & ((1 << SPAN_BITS) - 1));
    at = max(at, entry.start >> 5u);
    let stretch = stretchOf(own, entry, at, last);
    if (stretch.role != 0) {
      let middle = (at & -(2 * HALF_SECTOR)) + HALF_SECTOR;
      area += stretch.role * wide(round(areaAhead(entry, vec2i(at, stretch.end) - middle) / unit));
    }
    own += select(0u, GROUP, stretch.end == last);
    at = select(stretch.end, 0, stretch.end == last);
  }
  return area;
}

// Cuts a silhouette at the cells' borders, and counts or stores its pieces. The sum of the results over closed loops
// is zero, provided that all arcs at a vertex put it in the same place.
fn cut(listed: u32, isStoring: bool) -> u32 {
  let a = look(edges[4u * (listed >> 3u)].xyz);
  let b = look(edges[4u * (listed >> 3u) + 1u].xyz);
  let longitudes = vec2i(longitudeOf(a.xy), longitudeOf(b.xy));
  let span = ((longitudes.y - longitudes.x + TURN / 2) & (TURN - 1)) - TURN / 2;
  let way = select(-1, 1, span > 0);
  let endRings = vec2i(ringOf(select(b, a, span > 0)), ringOf(select(a, b, span > 0)));
  let normal = cross(a, b - a);
  let line = f32(-way) * normal.xy / max(max(abs(normal.z), 1e-12 * (abs(normal.x) + abs(normal.y))), 1e-30);
  let change = way * (i32(listed & 7u) - 4);
  let first = select(longitudes.y, longitudes.x, span > 0);

  var at = first;
  var left = abs(span);
  var ring = endRings.x;
  var flags = 0;
  var isEntering = false;
  loop {
    let sector = at >> SECTOR_BITS;
    let middle = (sector << SECTOR_BITS) + HALF_SECTOR;
    let turned = select(line, vec2f(line.y, -line.x), (sector & 1) == 1) * select(1.0, -1.0, sector > 1);
    let toBinEnd = (((at >> binBits) + 1) << binBits) - at;
    let endsInBin = left < toBinEnd;
    let exit = turned.x + turned.y * f32(at + toBinEnd - middle) / f32(HALF_SECTOR);
    let lastRing = select(ringOf(vec3f(1.0, 0.0, exit)), endRings.y, endsInBin);
    let nextRing = ring + sign(lastRing - ring);
    let spread = f32(max(max(ring, nextRing), 1)) / ringsPerSpread;
    let rise = (1.0 - spread) / max(min(spread, 2.0 - spread), 1e-12) - turned.x;
    let t = select(sign(rise) * sign(turned.y), rise / turned.y, abs(rise) < abs(turned.y));
    let toRingEnd = select(toBinEnd, middle + wide(round(t * f32(HALF_SECTOR))) - at, nextRing != ring);
    let piece = clamp(toRingEnd, 0, min(left, toBinEnd));

    let cell = cellAt(at, ring);
    let place = atomicAdd(&cells[cell].tally, 1u);
    if (isStoring) {
      let start = (at << 5u) + flags + select(0, TO_BELOW, nextRing > ring) + change + 4;
      entries[firstEntry + cells[cell].first + place] = Entry(turned.x, turned.y, start, (ring << SPAN_BITS) + piece);
    } else if (isEntering) {
      atomicAdd(&cells[cell].change, change);
    }
    if (endsInBin && nextRing == ring) {
      break;
    }
    isEntering = piece == toBinEnd;
    flags = select(0, FROM_BELOW, nextRing < ring && !isEntering);
    ring = select(nextRing, lastRing, isEntering);
    at = (at + piece) & (TURN - 1);
    left -= piece;
  }
  let last = (first + abs(span)) & (TURN - 1);
  return u32(change) * (scramble(u32(first + (endRings.x << 26u))) - scramble(u32(last + (endRings.y << 26u))));
}

// Waits for every thread. One then reads the atomics for all.
fn totalsSoFar(thread: u32) -> Totals {
  workgroupBarrier();
  storageBarrier();
  if (thread == 0u) {
    let spread = bitcast<f32>(atomicLoad(&widest));
    totals = Totals(atomicLoad(&liveCount), atomicLoad(&arcCount), atomicLoad(&entryCount), spread, atomicLoad(&coverBehind));
  }
  workgroupBarrier();
  return totals;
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
  firstEntry = group.x * params.entryRoom;
  firstCell = group.x * params.arcRoom;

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

  let candidates = CLUSTER * totalsSoFar(thread).live;
  for (var candidate = thread; candidate < candidates; candidate += GROUP) {
    let edge = CLUSTER * lists[live + candidate / CLUSTER] + candidate % CLUSTER;
    let surplusOnLeft = sideOf(edges[4u * edge + 2u]) + sideOf(edges[4u * edge + 3u]);
    if (surplusOnLeft != 0.0) {
      let place = min(atomicAdd(&arcCount, 1u), params.arcRoom - 1u);
      lists[silhouettes + place] = (edge << 3u) + whole(surplusOnLeft + 4.0);
    }
  }

  let found = totalsSoFar(thread);
  let hasArcRoom = found.arcs <= params.arcRoom;
  let arcs = select(0u, found.arcs, hasArcRoom);
  var doubts = 0u;
  var spread = 1e-12;
  for (var place = thread; place < arcs; place += GROUP) {
    let edge = 4u * (lists[silhouettes + place] >> 3u);
    let first = look(edges[edge].xyz);
    let along = look(edges[edge + 1u].xyz) - first;
    spread = max(spread, spreadOf(first));
    // Directions are inexact from very near an edge.
    let nearest = first + along * saturate(-dot(first, along) / max(dot(along, along), 1e-30));
    doubts += u32(dot(nearest, nearest) < 1e-5);
  }
  atomicMax(&widest, bitcast<u32>(spread));
  let cellBits = clamp(firstLeadingBit(max(arcs, 1u)), 2u, MAX_CELL_BITS);
  let ringBits = (cellBits - 2u) / 2u;
  rings = 1 << ringBits;
  binBits = SECTOR_BITS + 2u + ringBits - cellBits;
  for (var cell = firstCell + thread; cell < firstCell + (1u << cellBits); cell += GROUP) {
    atomicStore(&cells[cell].tally, 0u);
    atomicStore(&cells[cell].change, 0);
  }

  ringsPerSpread = f32(rings) / totalsSoFar(thread).widest;
  for (var place = thread; place < arcs; place += GROUP) {
    doubts += cut(lists[silhouettes + place], false);
  }
  workgroupBarrier();
  storageBarrier();

  for (var bin = i32(thread); bin < (TURN >> binBits); bin += i32(GROUP)) {
    var cover = found.coverBehind;
    for (var ring = rings - 1; ring >= 0; ring--) {
      let cell = cellAt(bin << binBits, ring);
      let size = atomicExchange(&cells[cell].tally, 0u);
      let first = atomicAdd(&entryCount, size);
      cells[cell].first = first;
      cells[cell].end = first + size;
      cells[cell].cover = cover;
      cover += atomicExchange(&cells[cell].change, 0);
    }
  }

  let entryTotal = totalsSoFar(thread).entries;
  let hasRoom = hasArcRoom && entryTotal <= params.entryRoom;
  for (var place = thread; place < select(0u, arcs, hasRoom); place += GROUP) {
    doubts += cut(lists[silhouettes + place], true);
  }
  atomicAdd(&doubt, doubts);
  workgroupBarrier();
  storageBarrier();

  // Areas are summed as whole numbers, so that their order does not matter. The sum may wrap on the way.
  let unit = min(4.0 * PI, 8.0 * PI / (range * range)) / 1e9;
  atomicAdd(&areaTotal, exposedArea(thread, select(0u, entryTotal, hasRoom), unit));
  workgroupBarrier();

  if (thread == 0u) {
    let angle = f32(atomicLoad(&areaTotal)) * unit + select(0.0, 4.0 * PI, found.coverBehind > 0);
    angles[index] = select(OUT_OF_ROOM, select(max(angle, 0.0), IN_DOUBT, atomicLoad(&doubt) != 0u), hasRoom);
  }
}
