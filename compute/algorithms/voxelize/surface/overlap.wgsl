// The triangle-box overlap test (Schwarz and Seidel) for half-open voxels: the triangle's bounds,
// its plane, and its edges seen along each axis. cpu.ts is the same test in float64.
// Follows exact-products.wgsl.

const SUBVOXEL_BITS = 12u;
const SUBVOXEL = 1.0 / 4096.0;

// The three edges of a triangle seen along one axis. A cell at (x, y) overlaps it if
// a * x + b * y + c > threshold for all three.
struct EdgeTests {
  a: vec3f,
  b: vec3f,
  c: vec3f,
  threshold: vec3f,
}

// A triangle in its own axes (u, v, w), with the low corner of its voxel bounds at zero. It faces
// mostly along w, so a column along w crosses three voxels at most, and it is longer in v than in u.
struct Triangle {
  a: vec3f,
  b: vec3f,
  c: vec3f,
  normal: vec3f,
  // Which of x, y and z each of u, v and w is.
  axes: vec3u,
  base: vec3i,
  last: vec3i,
}

fn exactCross(p: vec3i, q: vec3i) -> vec3f {
  return differenceOfProducts(p.yzx, q.zxy, p.zxy, q.yzx);
}

fn largestAxis(p: vec3f) -> u32 {
  return select(select(2u, 1u, p.y >= p.z), 0u, p.x >= p.y && p.x >= p.z);
}

fn reorder(p: vec3f, axes: vec3u) -> vec3f {
  return select(select(p.zzz, p.yyy, axes == vec3u(1u)), p.xxx, axes == vec3u(0u));
}

// A triangle of no area is a segment or a point, and any plane through it will do.
fn normalOf(a: vec3i, b: vec3i, c: vec3i) -> vec3f {
  let normal = exactCross(b - a, c - a);
  if (any(normal != vec3f(0.0))) {
    return normal;
  }
  let along = vec3f(select(b - a, c - a, all(a == b)));
  if (along.x == 0.0 && along.z == 0.0) {
    return vec3f(0.0, 0.0, 1.0);
  }
  return vec3f(-along.z, 0.0, along.x);
}

// The corners are in subvoxels.
fn makeTriangle(a: vec3i, b: vec3i, c: vec3i) -> Triangle {
  let low = min(a, min(b, c));
  let high = max(a, max(b, c));
  let base = low >> vec3u(SUBVOXEL_BITS);
  let corner = base << vec3u(SUBVOXEL_BITS);
  let normal = normalOf(a, b, c);

  let w = largestAxis(abs(normal));
  let cyclic = vec3u(select(w + 1u, 0u, w == 2u), select(w - 1u, 2u, w == 0u), w);
  let extent = reorder(vec3f(high - low), cyclic);
  let isMirrored = extent.x > extent.y;
  let axes = select(cyclic, cyclic.yxz, isMirrored);
  return Triangle(
    reorder(vec3f(a - corner), axes) * SUBVOXEL,
    reorder(vec3f(b - corner), axes) * SUBVOXEL,
    reorder(vec3f(c - corner), axes) * SUBVOXEL,
    reorder(normal, axes) * select(SUBVOXEL * SUBVOXEL, -SUBVOXEL * SUBVOXEL, isMirrored),
    axes,
    base,
    vec3i(whole3(reorder(vec3f((high >> vec3u(SUBVOXEL_BITS)) - base), axes))),
  );
}

// x and y hold one coordinate of all three corners; area is the signed area in that view.
fn makeEdgeTests(x: vec3f, y: vec3f, area: f32) -> EdgeTests {
  let inward = select(-1.0, 1.0, area >= 0.0);
  let a = (y - y.yzx) * inward;
  let b = (x.yzx - x) * inward;
  // Each edge is tested at the cell's corner that is furthest inside it. Only the corner (0, 0)
  // belongs to a half-open cell, so only there does touching count.
  let c = a * (step(vec3f(0.0), a) - x) + b * (step(vec3f(0.0), b) - y);
  return EdgeTests(a, b, c, select(vec3f(0.0), vec3f(-1e-20), max(a, b) <= vec3f(0.0)));
}

fn overlaps(edges: EdgeTests, x: f32, y: f32) -> bool {
  return all(edges.a * x + edges.b * y + edges.c > edges.threshold);
}
