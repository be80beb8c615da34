// One 64-bit atomic keeps a pixel's depth and index together.

enable atomic_vec2u_min_max;

// Such an atomic cannot be read, so the z-buffers are bound as one of these two and a spare buffer as the other.
@group(0) @binding(7) var<storage, read_write> pixels: array<atomic<vec2u>>;
@group(0) @binding(8) var<storage, read> drawnPixels: array<u32>;

fn indexAt(cell: u32) -> u32 {
  return drawnPixels[2u * cell];
}

fn draw(cell: u32, key: u32, index: u32) {
  atomicStoreMax(&pixels[cell], vec2u(index, key));
}
