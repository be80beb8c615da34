// Sets the voxels that triangles overlap; follows overlap.wgsl. A thread takes one tile of 8 x 8
// columns, so a huge triangle is shared among many threads and costs no more than many small ones.

struct Params {
  // The range of triangles or tiles for this dispatch.
  first: u32,
  end: u32,
  triangleCount: u32,
  firstZ: i32,
  endZ: i32,
  bricksAlongY: u32,
  slabWords: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> vertices: array<i32>;
// Tiles left for each triangle; after the scan, the number of the first.
@group(0) @binding(2) var<storage, read_write> tiles: array<u32>;
@group(0) @binding(3) var<storage, read_write> grid: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read> indices: array<u32>;

const TILE = 8;
// Covers the rounding of a row's start.
const SLACK = 0.01;

// The columns to visit: a parallelogram along the triangle's longest edge, of twice its area. Unlike
// a bounding box, it stays thin round a diagonal sliver.
struct Footprint {
  low: vec3i,
  high: vec3i,
  // Row v starts at column floor(start + slope * v).
  start: f32,
  slope: f32,
  width: i32,
  tilesAcross: i32,
  tileCount: u32,
}

fn loadCorner(corner: u32) -> vec3i {
  let at = 3u * indices[corner];
  return vec3i(vertices[at], vertices[at + 1u], vertices[at + 2u]);
}

fn loadTriangle(index: u32) -> Triangle {
  return makeTriangle(loadCorner(3u * index), loadCorner(3u * index + 1u), loadCorner(3u * index + 2u));
}

fn makeFootprint(t: Triangle) -> Footprint {
  let isZ = t.axes == vec3u(2u);
  let low = select(vec3i(0), vec3i(max(0, params.firstZ - t.base.z)), isZ);
  let high = select(t.last, min(t.last, vec3i(params.endZ - 1 - t.base.z)), isZ);

  let u = vec3f(t.a.x, t.b.x, t.c.x);
  let v = vec3f(t.a.y, t.b.y, t.c.y);
  let longest = vec3u(largestAxis(abs(v.yzx - v)));
  let rise = reorder(v.yzx - v, longest).x;
  let slope = reorder(u.yzx - u, longest).x / select(rise, 1.0, rise == 0.0);
  let sheared = u - slope * v;
  let start = min(sheared.x, min(sheared.y, sheared.z)) + min(slope, 0.0) - SLACK;
  let end = max(sheared.x, max(sheared.y, sheared.z)) + max(slope, 0.0) + SLACK;

  let width = min(i32(whole(floor(end - start))) + 2, high.x - low.x + 1);
  let tilesAcross = (width + TILE - 1) / TILE;
  let tilesDown = (high.y - low.y + TILE) / TILE;
  return Footprint(low, high, start, slope, width, tilesAcross, u32(tilesAcross * tilesDown));
}

fn setVoxel(t: Triangle, cell: vec3i) {
  let isX = vec3i(t.axes == vec3u(0u));
  let isY = vec3i(t.axes == vec3u(1u));
  let isZ = vec3i(t.axes == vec3u(2u));
  let p = vec3u(t.base + vec3i(dot(cell, isX), dot(cell, isY), dot(cell, isZ) - params.firstZ));
  let brick = (p.x >> 5u) * params.bricksAlongY + (p.y >> 5u);
  let word = (p.z >> 5u) * params.slabWords + (brick << 10u) + ((p.z & 31u) << 5u) + (p.y & 31u);
  // Neighbouring triangles share most of their voxels, and a read is far cheaper than an atomic.
  if ((atomicLoad(&grid[word]) & (1u << (p.x & 31u))) == 0u) {
    atomicOr(&grid[word], 1u << (p.x & 31u));
  }
}

fn drawTile(t: Triangle, footprint: Footprint, tile: vec2i) {
  let us = vec3f(t.a.x, t.b.x, t.c.x);
  let vs = vec3f(t.a.y, t.b.y, t.c.y);
  let ws = vec3f(t.a.z, t.b.z, t.c.z);
  let alongW = makeEdgeTests(us, vs, t.normal.z);
  let alongU = makeEdgeTests(vs, ws, t.normal.x);
  let alongV = makeEdgeTests(ws, us, t.normal.y);
  let gradient = -t.normal.xy / t.normal.z;
  let drop = min(gradient.x, 0.0) + min(gradient.y, 0.0);
  let climb = max(gradient.x, 0.0) + max(gradient.y, 0.0);

  let firstRow = footprint.low.y + TILE * tile.y;
  for (var v = firstRow; v <= min(firstRow + TILE - 1, footprint.high.y); v++) {
    let rowStart = max(footprint.low.x, i32(whole(floor(footprint.start + footprint.slope * f32(v)))));
    let lastColumn = min(footprint.high.x, rowStart + min(footprint.width, TILE * (tile.x + 1)) - 1);
    for (var u = rowStart + TILE * tile.x; u <= lastColumn; u++) {
      if (!overlaps(alongW, f32(u), f32(v))) {
        continue;
      }
      let height = t.a.z + dot(gradient, vec2f(f32(u), f32(v)) - t.a.xy);
      // The plane is highest at an open side of the column, so a voxel that it only touches there is left out.
      let bottom = i32(whole(floor(height + drop)));
      let top = max(bottom, i32(whole(select(floor(height), ceil(height + climb) - 1.0, climb > 0.0))));
      for (var w = max(bottom, footprint.low.z); w <= min(top, footprint.high.z); w++) {
        if (overlaps(alongU, f32(v), f32(w)) && overlaps(alongV, f32(w), f32(u))) {
          setVoxel(t, vec3i(u, v, w));
        }
      }
    }
  }
}

// Draws each triangle of one tile, as nearly all in a scan are, and counts the tiles of the others.
@compute @workgroup_size(64)
fn drawSmallTriangles(@builtin(global_invocation_id) id: vec3u) {
  let index = params.first + id.x;
  if (index >= params.end) {
    return;
  }
  let triangle = loadTriangle(index);
  let footprint = makeFootprint(triangle);
  let isSmall = footprint.tileCount == 1u;
  tiles[index] = select(footprint.tileCount, 0u, isSmall);
  if (isSmall) {
    drawTile(triangle, footprint, vec2i(0));
  }
}

@compute @workgroup_size(64)
fn drawTiles(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.end - params.first) {
    return;
  }
  let tile = params.first + id.x;
  // The last triangle whose first tile is not past this one.
  var low = 0u;
  var high = params.triangleCount;
  while (high - low > 1u) {
    let middle = (low + high) / 2u;
    if (tiles[middle] <= tile) {
      low = middle;
    } else {
      high = middle;
    }
  }
  let triangle = loadTriangle(low);
  let footprint = makeFootprint(triangle);
  let local = i32(tile - tiles[low]);
  drawTile(triangle, footprint, vec2i(local % footprint.tilesAcross, local / footprint.tilesAcross));
}
