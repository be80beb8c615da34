// A brick is 32 planes of 32 rows, with a bit for each voxel.

/** Returns the count of a brick's voxels, and leaves three words at `used`: the x, the y and the z at which there are any. */
export function measureBrick(brick: usize, used: usize): i32 {
  let counts = i16x8.splat(0);
  let alongX = i32x4.splat(0);
  let alongY = 0;
  let alongZ = 0;
  for (let z = 0, plane = brick; z < 32; z++, plane += 128) {
    let inPlane = 0;
    for (let y = 0; y < 32; y += 4) {
      const rows = v128.load(plane + 4 * y);
      alongX = v128.or(alongX, rows);
      inPlane |= i32x4.bitmask(i32x4.ne(rows, i32x4.splat(0))) << y;
      counts = i16x8.add(counts, i16x8.extadd_pairwise_i8x16_u(i8x16.popcnt(rows)));
    }
    alongY |= inPlane;
    alongZ |= ((inPlane !== 0) as i32) << z;
  }
  v128.store(used, alongX);
  store<i32>(used, load<i32>(used) | load<i32>(used, 4) | load<i32>(used, 8) | load<i32>(used, 12));
  store<i32>(used, alongY, 4);
  store<i32>(used, alongZ, 8);
  const sums = i32x4.extadd_pairwise_i16x8_u(counts);
  return (
    i32x4.extract_lane(sums, 0) +
    i32x4.extract_lane(sums, 1) +
    i32x4.extract_lane(sums, 2) +
    i32x4.extract_lane(sums, 3)
  );
}

export function isEmptyBrick(brick: usize): bool {
  for (let at = brick; at < brick + 4096; at += 64) {
    const rows = v128.or(v128.or(v128.load(at), v128.load(at, 16)), v128.or(v128.load(at, 32), v128.load(at, 48)));
    if (v128.any_true(rows)) return false;
  }
  return true;
}
