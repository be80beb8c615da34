// i32(x) and u32(x) must saturate, which software adapters do one lane at a time, at the cost of some 80 instructions.
// These take floats that are already whole and within 2^22 of zero, and there read them from the low bits of a sum.
// A graphics card converts in one instruction, and its fast maths might reorder such a sum, so it never sees one.

// The device sets this for a software adapter.
override SHARES_CORES: bool = false;

const WHOLE_BIAS = 12582912.0;
const WHOLE_BIAS_BITS = 0x4b400000u;

// A negative number wraps, as it would from an i32.
fn whole(x: f32) -> u32 {
  if (SHARES_CORES) {
    return bitcast<u32>(x + WHOLE_BIAS) - WHOLE_BIAS_BITS;
  }
  return bitcast<u32>(i32(x));
}

fn whole2(x: vec2f) -> vec2u {
  return vec2u(whole(x.x), whole(x.y));
}

fn whole3(x: vec3f) -> vec3u {
  return vec3u(whole(x.x), whole(x.y), whole(x.z));
}

// For a whole float of any size that an i32 holds.
fn wide(x: f32) -> i32 {
  if (SHARES_CORES) {
    let high = floor(x * (1.0 / 65536.0));
    return bitcast<i32>((whole(high) << 16u) + whole(x - 65536.0 * high));
  }
  return i32(x);
}
