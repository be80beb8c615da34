// i32(x) and u32(x) must saturate, which software adapters do one lane at a time, at the cost of some 80 instructions.
// These take floats that are already whole and within 2^22 of zero, and read them from the low bits of a sum.

const WHOLE_BIAS = 12582912.0;
const WHOLE_BIAS_BITS = 0x4b400000u;

// A negative number wraps, as it would from an i32.
fn whole(x: f32) -> u32 {
  return bitcast<u32>(x + WHOLE_BIAS) - WHOLE_BIAS_BITS;
}

fn whole2(x: vec2f) -> vec2u {
  return bitcast<vec2u>(x + WHOLE_BIAS) - WHOLE_BIAS_BITS;
}

fn whole3(x: vec3f) -> vec3u {
  return bitcast<vec3u>(x + WHOLE_BIAS) - WHOLE_BIAS_BITS;
}

// For a whole float of any size that an i32 holds.
fn wide(x: f32) -> i32 {
  let high = floor(x * (1.0 / 65536.0));
  return bitcast<i32>((whole(high) << 16u) + whole(x - 65536.0 * high));
}
