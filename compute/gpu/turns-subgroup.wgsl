// Threads that add to one counter do it with one atomic for each subgroup; turns-alone.wgsl stands in without them.
// Both functions must be reached by every thread together.

enable subgroups;

struct Turn {
  // What the threads before this one add, and what all of them do.
  before: u32,
  total: u32,
  // Whether this thread adds the total.
  isFirst: bool,
}

fn turnFor(amount: u32) -> Turn {
  return Turn(subgroupExclusiveAdd(amount), subgroupAdd(amount), subgroupElect());
}

fn fromFirst(value: u32) -> u32 {
  return subgroupBroadcastFirst(value);
}
