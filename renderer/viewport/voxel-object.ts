import {
  BackSide,
  BoxGeometry,
  Data3DTexture,
  DataArrayTexture,
  GLSL3,
  Mesh,
  RedIntegerFormat,
  ShaderMaterial,
  UnsignedIntType,
  Vector3,
} from 'three';
import { MEGABYTE } from '../../compute/core/scalars.ts';
import { PLAIN_COLORS } from '../../compute/display/colors.ts';
import {
  BRICK_WORDS,
  brickCounts,
  bricksPerSlab,
  FIRST_STORED_BRICK,
  type VoxelData,
} from '../../compute/geometry/voxel-grid.ts';
import { layerStore } from '../bridge.ts';
import { colorOf, type LayerObject, type ObjectOrder, placed } from './layer-object.ts';
import fragmentShader from './shaders/voxels.frag.glsl?raw';
import vertexShader from './shaders/voxels.vert.glsl?raw';

/** A page of the brick texture has one brick on each row. WebGL 2 guarantees 256 pages. */
const MAX_BRICKS_PER_PAGE = 1024;
const MAX_BRICK_BYTES = 1024 * MEGABYTE;

/** One box, whose shader finds the voxels in the grid's own bricks. */
export async function buildVoxelObject({ data: grid }: ObjectOrder<VoxelData>): Promise<LayerObject> {
  const { table, bricks, bricksPerPage, pages } = await readBricks(grid);
  const [alongX, alongY, alongZ] = brickCounts(grid.dims);
  const textures = [
    new Data3DTexture(table, alongY, alongX, alongZ),
    new DataArrayTexture(bricks, BRICK_WORDS, bricksPerPage, pages),
  ];
  for (const texture of textures) {
    texture.format = RedIntegerFormat;
    texture.type = UnsignedIntType;
    texture.needsUpdate = true;
  }
  const dims = new Vector3(...grid.dims);
  const uniforms = {
    table: { value: textures[0] },
    bricks: { value: textures[1] },
    bricksPerPage: { value: bricksPerPage },
    dims: { value: dims },
    eye: { value: new Vector3() },
    baseColor: { value: colorOf(PLAIN_COLORS.voxels) },
    viewHeight: { value: 1 },
  };
  // The box's back faces are drawn, so that it still works with the eye inside it.
  const material = new ShaderMaterial({ glslVersion: GLSL3, uniforms, vertexShader, fragmentShader, side: BackSide });
  const box = new Mesh(new BoxGeometry(...grid.dims).translate(dims.x / 2, dims.y / 2, dims.z / 2), material);
  box.scale.set(...grid.voxelSize);
  box.onBeforeRender = (renderer, _scene, camera) => {
    box.worldToLocal(uniforms.eye.value.copy(camera.position));
    uniforms.viewHeight.value = renderer.domElement.height;
  };
  return placed(box, grid.origin, textures);
}

interface BrickTextures {
  table: Uint32Array;
  bricks: Uint32Array;
  bricksPerPage: number;
  pages: number;
}

/** Joins the slabs' tables and bricks, renumbering each table's entries for the joined list. */
async function readBricks({ dims, slabs }: VoxelData): Promise<BrickTextures> {
  const tableWords = bricksPerSlab(dims);
  const counts = slabs.map(({ bytes }) => (bytes / 4 - tableWords) / BRICK_WORDS);
  const total = Math.max(
    1,
    counts.reduce((sum, count) => sum + count),
  );
  if (4 * BRICK_WORDS * total > MAX_BRICK_BYTES)
    throw new Error('the grid is too detailed to draw; it can still be exported');
  const bricksPerPage = Math.min(total, MAX_BRICKS_PER_PAGE);
  const pages = Math.ceil(total / bricksPerPage);
  const table = new Uint32Array(tableWords * slabs.length);
  const bricks = new Uint32Array(BRICK_WORDS * bricksPerPage * pages);

  let before = 0;
  for (const [slab, { blob }] of slabs.entries()) {
    const entries = table.subarray(slab * tableWords, (slab + 1) * tableWords);
    await layerStore.read(blob, 0, entries);
    await layerStore.read(
      blob,
      entries.byteLength,
      bricks.subarray(before * BRICK_WORDS, (before + counts[slab]) * BRICK_WORDS),
    );
    for (let at = 0; at < entries.length; at++) if (entries[at] >= FIRST_STORED_BRICK) entries[at] += before;
    before += counts[slab];
  }
  return { table, bricks, bricksPerPage, pages };
}
