// The lens model of geometry/lens.ts.

struct Lens {
  // The radial numerator's terms less the denominator's, which give the factor less one.
  radialExcess: vec4f,
  rational: vec3f,
  // Zero for a lens with no distortion.
  radiusLimitSquared: f32,
  tangential: vec2f,
  tangentialGrowth: vec2f,
  prism: vec2f,
  focal: vec2f,
  principal: vec2f,
  size: vec2f,
  skew: f32,
  isFisheye: u32,
}

struct Task {
  pair: u32,
  first: u32,
  count: u32,
  detail: u32,
}

// The built-in one may be wrong in its fourth digit, which is a pixel.
fn preciseAtan(r: f32) -> f32 {
  let isSteep = r > 2.4142135;
  let isShallow = r < 0.41421357;
  let t = select(select(r - 1.0, r, isShallow), -1.0, isSteep) / select(select(r + 1.0, 1.0, isShallow), r, isSteep);
  let s = t * t;
  let tail = 1.0 / 9.0 - s * (1.0 / 11.0 - s * (1.0 / 13.0 - s * (1.0 / 15.0 - s / 17.0)));
  let series = t - t * s * (1.0 / 3.0 - s * (1.0 / 5.0 - s * (1.0 / 7.0 - s * tail)));
  return select(select(0.78539816, 0.0, isShallow), 1.57079633, isSteep) + series;
}

// A fisheye's ray, scaled so that its radius is its angle from the axis.
fn bent(ray: vec2f) -> vec2f {
  let r = max(length(ray), 1e-12);
  return ray * (preciseAtan(r) / r);
}

// The shift in pixels that the lens adds. It is small, so its rounding error is too.
fn distortion(lens: Lens, ray: vec2f) -> vec2f {
  let r2 = dot(ray, ray);
  let powers = vec4f(r2, r2 * r2, r2 * r2 * r2, r2 * r2 * r2 * r2);
  let radial = dot(lens.radialExcess, powers) / (1.0 + dot(lens.rational, powers.xyz));
  let tangential = lens.tangential * (1.0 + dot(lens.tangentialGrowth, powers.xy));
  let shift = ray * (radial + 2.0 * dot(tangential, ray.yx)) + (tangential.yx + lens.prism) * r2;
  return lens.focal * shift + vec2f(lens.skew * (ray.y + shift.y), 0.0);
}
