// The nodes of bvh.ts, and the triangles as `packTriangles` lays them out.

struct Node {
  low: vec3f,
  link: u32,
  high: vec3f,
  count: u32,
}

// In the hierarchy's order, as a corner and two edges.
struct Triangle {
  a: vec3f,
  id: u32,
  u: vec3f,
  v: vec3f,
}

const MAX_DEPTH = 64u;
const DONE = 0xffffffffu;
