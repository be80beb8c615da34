// The paper's kernel: a thread tests every voxel of its triangle's bounds. Follows the tool's voxelize.wgsl.

@compute @workgroup_size(64)
fn drawBounds(@builtin(global_invocation_id) id: vec3u) {
  if (params.first + id.x >= params.end) {
    return;
  }
  let t = loadTriangle(params.first + id.x);
  let us = vec3f(t.a.x, t.b.x, t.c.x);
  let vs = vec3f(t.a.y, t.b.y, t.c.y);
  let ws = vec3f(t.a.z, t.b.z, t.c.z);
  let alongW = makeEdgeTests(us, vs, t.normal.z);
  let alongU = makeEdgeTests(vs, ws, t.normal.x);
  let alongV = makeEdgeTests(ws, us, t.normal.y);
  let reach = 0.5 * dot(abs(t.normal), vec3f(1.0));
  for (var u = 0; u <= t.last.x; u++) {
    for (var v = 0; v <= t.last.y; v++) {
      for (var w = 0; w <= t.last.z; w++) {
        let p = vec3f(vec3i(u, v, w));
        if (abs(dot(t.normal, p + 0.5 - t.a)) <= reach && overlaps(alongW, p.x, p.y) && overlaps(alongU, p.y, p.z) && overlaps(alongV, p.z, p.x)) {
          setVoxel(t, vec3i(u, v, w));
        }
      }
    }
  }
}
