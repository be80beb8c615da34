// p * q - r * s to float32 precision, however much cancels: a long sliver's normal depends on it.
// Wrapping integers give the low 32 bits exactly, and floats are close enough to give the rest.
fn differenceOfProducts(p: vec3i, q: vec3i, r: vec3i, s: vec3i) -> vec3f {
  let low = vec3f(p * q - r * s);
  let rough = vec3f(p) * vec3f(q) - vec3f(r) * vec3f(s);
  return round((rough - low) / 4294967296.0) * 4294967296.0 + low;
}
