// The collapse itself; follows examine.wgsl.

@group(0) @binding(7) var<storage, read_write> marks: array<atomic<u32>>;

fn mergeFields(kept: u32, gone: u32, position: vec3f) {
  let keptWeight = fields[firstField(kept)].x;
  let goneWeight = fields[firstField(gone)].x;
  // A vertex on a seam has no one fit, and takes on none.
  if (keptWeight == 0.0) {
    return;
  }
  for (var channel = 1u; channel <= CHANNEL_COUNT; channel++) {
    var own = fields[firstField(kept) + channel];
    var other = fields[firstField(gone) + channel];
    own.w += dot(own.xyz, position - vertices[kept].position);
    other.w += dot(other.xyz, position - vertices[gone].position);
    fields[firstField(kept) + channel] = mix(own, other, goneWeight / (keptWeight + goneWeight));
  }
  fields[firstField(kept)].x = keptWeight + goneWeight;
}

// A quadric collapse only makes its edges dearer, so a neighbour that wanted another edge still does.
// Several threads may touch one vertex, so its own thread changes its key later.
fn touch(vertex: u32, kept: u32, gone: u32) {
  let state = states[vertex];
  if ((state.partner == kept) | (state.partner == gone) | (state.floor != 0u) | (state.key == BLOCKED_KEY) | USES_VOLUME) {
    atomicStore(&marks[touchAt(vertex)], 1u);
  }
}

// Makes one list of the corners of both ends that stay.
fn relink(kept: u32, gone: u32, edge: Edge) {
  var head = NONE;
  var isGone = true;
  var corner = states[gone].head;
  while (corner != NONE) {
    let next = corners[corner].next;
    let ends = otherVertices(corner);
    if (ends.x != NONE) {
      touch(select(ends.x, ends.y, ends.x == kept), kept, gone);
      if (any(ends == vec2u(kept))) {
        let others = otherCorners(corner);
        corners[corner].vertex = NONE;
        corners[others.x].vertex = NONE;
        corners[others.y].vertex = NONE;
      } else {
        touch(ends.y, kept, gone);
        corners[corner] = Corner(kept, head);
        head = corner;
        if (HAS_WEDGES && isGone) {
          let sides = edge.goneWedges == vec4u(wedges[corner]);
          wedges[corner] = select(select(select(edge.keptWedges.w, edge.keptWedges.z, sides.z), edge.keptWedges.y, sides.y), edge.keptWedges.x, sides.x);
        }
      }
    }
    corner = next;
    if (corner == NONE && isGone) {
      corner = states[kept].head;
      isGone = false;
    }
  }
  states[kept].head = head;
}

// Returns the triangles removed.
fn tryCollapse(vertex: u32) -> u32 {
  let p = examine(vertex);
  if (!p.isAllowed) {
    return 0u;
  }
  if (CHANNEL_COUNT > 0u) {
    mergeFields(p.kept, p.gone, p.offer.position);
  }
  vertices[p.kept] = Vertex(p.offer.position, p.kind, p.offer.quadric);
  if (HAS_PLANES) {
    holds[p.kept] = p.offer.planes;
  }
  states[p.kept].facing = pack4x8snorm(vec4f(p.facing, 0.0));
  relink(p.kept, p.gone, p.edge);
  states[p.gone].key = DEAD_KEY;
  states[p.kept].key = STALE_KEY;
  states[p.kept].floor = min(states[p.kept].floor, 1u);
  return p.edge.count;
}
