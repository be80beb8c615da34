// One 64-bit atomic keeps a pixel's depth and index together.

enable atomic_vec2u_min_max;

@group(0) @binding(7) var<storage, read_write> pixels: array<atomic<vec2u>>;

fn draw(cell: u32, key: u32, index: u32) {
  atomicStoreMax(&pixels[cell], vec2u(index, key));
}
