// Core WGSL has no 64-bit atomic, so the nearest point takes two passes: its depth, then its index.

struct Pixel {
  index: atomic<u32>,
  key: atomic<u32>,
}

@group(0) @binding(7) var<storage, read_write> pixels: array<Pixel>;

const DRAW_INDEX = 2u;

fn draw(cell: u32, key: u32, index: u32) {
  if (params.phase == DRAW_INDEX) {
    if (key == atomicLoad(&pixels[cell].key)) {
      atomicMax(&pixels[cell].index, index);
    }
    return;
  }
  let before = atomicMax(&pixels[cell].key, key);
  // The index that an earlier load left here belongs to a point that is now hidden.
  if (key > before && before != 0u) {
    atomicStore(&pixels[cell].index, 0u);
  }
}
