// Packs what is left of the mesh, so that only that is read back; follows mesh.wgsl.

@group(0) @binding(6) var<storage, read_write> packed: array<u32>;
// The corners that are left in each run; after the scan, those before it.
@group(0) @binding(7) var<storage, read_write> runStarts: array<u32>;

const RUN_CORNERS = 48u;

@compute @workgroup_size(64)
fn packPositions(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < params.end) {
    let bits = bitcast<vec3u>(vertices[id.x].position);
    packed[3u * id.x] = bits.x;
    packed[3u * id.x + 1u] = bits.y;
    packed[3u * id.x + 2u] = bits.z;
  }
}

@compute @workgroup_size(64)
fn packRegions(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < params.end) {
    packed[id.x] = states[id.x].region;
  }
}

@compute @workgroup_size(64)
fn countCorners(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < params.end) {
    var count = 0u;
    for (var corner = RUN_CORNERS * id.x; corner < min(RUN_CORNERS * (id.x + 1u), params.cornerCount); corner += 3u) {
      count += select(3u, 0u, corners[corner].vertex == NONE);
    }
    runStarts[id.x] = count;
  }
}

// The wedges, if there are any, follow the vertices.
@compute @workgroup_size(64)
fn packCorners(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.end) {
    return;
  }
  var at = runStarts[id.x];
  for (var corner = RUN_CORNERS * id.x; corner < min(RUN_CORNERS * (id.x + 1u), params.cornerCount); corner++) {
    if (corners[corner].vertex != NONE) {
      packed[at] = corners[corner].vertex;
      if (HAS_WEDGES) {
        packed[params.liveCorners + at] = wedges[corner];
      }
      at++;
    }
  }
}
