// Counts the vertices in each cell of a shifted grid, in Morton order; follows lists.wgsl.

@group(0) @binding(8) var<storage, read_write> cells: array<atomic<u32>>;

fn spreadBits(cell: vec3u) -> vec3u {
  var bits = (cell | (cell << vec3u(8u))) & vec3u(0x00f00fu);
  bits = (bits | (bits << vec3u(4u))) & vec3u(0x0c30c3u);
  return (bits | (bits << vec3u(2u))) & vec3u(0x249249u);
}

// The grid wraps round, so shifting it moves every border.
@compute @workgroup_size(64)
fn countCells(@builtin(global_invocation_id) id: vec3u) {
  let vertex = liveVertex(id.x);
  if (vertex == NONE) {
    return;
  }
  let place = vertices[vertex].position * params.cellsPerUnit + params.gridShift;
  let cell = dot(spreadBits(whole3(floor(place)) & vec3u(params.gridMask)), vec3u(1u, 2u, 4u));
  states[vertex].region = cell;
  states[vertex].status = atomicAdd(&cells[cell], 1u);
}
