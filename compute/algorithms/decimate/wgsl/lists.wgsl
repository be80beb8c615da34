// The lists and marks that the steps of a pass share; follows mesh.wgsl. Lists fill in no fixed order, and no result
// depends on it.

// Five lists with a place for each vertex: live vertices twice, then candidates, then two for work.
@group(0) @binding(6) var<storage, read> lists: array<u32>;

const CANDIDATES = 2u;
const WORK = 3u;
const MORE_WORK = 4u;

fn listStart(list: u32) -> u32 {
  return list * params.vertexCount;
}

// NONE past the end of the dispatch, and for a vertex that is gone.
fn liveVertex(thread: u32) -> u32 {
  if (params.first + thread >= params.end) {
    return NONE;
  }
  let vertex = lists[params.live + params.first + thread];
  return select(vertex, NONE, states[vertex].key == DEAD_KEY);
}

// Places in `marks`, which is what threads tell each other. Each source declares it, as atomic only if it must be.
const REMOVED = 0u;

// The greatest claim on a vertex.
fn claimAt(vertex: u32) -> u32 {
  return 2u + 2u * vertex;
}

// Whether a collapse has made its key stale.
fn touchAt(vertex: u32) -> u32 {
  return 3u + 2u * vertex;
}

// The complement of where a patch starts in the lists, so that zero means unset. That of where its candidates end follows.
fn patchAt(region: u32) -> u32 {
  return claimAt(params.vertexCount + region);
}
