// 32 threads test a block of 1,024 points. Neighbouring threads take neighbouring points, so that their reads coalesce.

const LANES = 32u;

@group(0) @binding(9) var<storage, read_write> masks: array<u32>;

var<workgroup> answers: array<u32, LANES>;

// Bit k of a thread's answer is for point LANES * k + lane. It writes the word of the 32 points from LANES * lane.
fn writeMask(task: Task, lane: u32, answer: u32) {
  answers[lane] = answer;
  workgroupBarrier();
  var word = 0u;
  for (var other = 0u; other < LANES; other++) {
    word |= ((answers[other] >> lane) & 1u) << other;
  }
  if (word != 0u) {
    masks[task.detail + lane] = word;
  }
}
