// turns-subgroup.wgsl for a device with no subgroups: each thread is first among itself.

struct Turn {
  before: u32,
  total: u32,
  isFirst: bool,
}

fn turnFor(amount: u32) -> Turn {
  return Turn(0u, amount, true);
}

fn fromFirst(value: u32) -> u32 {
  return value;
}
