import {
  BackSide,
  BoxGeometry,
  GLSL3,
  Matrix4,
  Mesh,
  type Plane,
  type Ray,
  ShaderMaterial,
  Vector3,
  Vector4,
} from 'three';
import { WORLD_AXES } from '../../compute/geometry/grid-frame.ts';
import type { Vec3 } from '../../compute/geometry/vector.ts';
import type { VoxelData } from '../../compute/geometry/voxel-grid.ts';
import { maskColorOf } from './flat-color.ts';
import { colorOf, type LayerObject, type ObjectOrder, placed } from './layer-object.ts';
import fragmentShader from './shaders/voxels.frag.glsl?raw';
import vertexShader from './shaders/voxels.vert.glsl?raw';
import { listTexture, readBricks, tableTexture } from './voxels/brick-textures.ts';
import { cutawayOf, shownBox } from './voxels/cutaway.ts';
import { firstHit } from './voxels/first-hit.ts';
import { readVoxelColors } from './voxels/voxel-colors.ts';

const MAX_SECTIONS = 6;

export interface VoxelObject extends LayerObject {
  /** Where a ray first meets what is drawn. It answers at once, so a brush can ask many times for each frame. */
  hitBy(ray: Ray, sections: Plane[]): Vec3 | undefined;
}

/** One box, whose shader finds the voxels in the grid's own bricks. */
export async function buildVoxelObject({ data: grid, layer, signal }: ObjectOrder<VoxelData>): Promise<VoxelObject> {
  const bricks = await readBricks(grid);
  const attribute = grid.attributes?.find(({ name }) => name === layer.colorBy);
  const colored = attribute && (await readVoxelColors(grid, bricks, attribute, signal));
  const textures = {
    table: tableTexture(bricks.table, grid),
    bricks: listTexture(bricks.words),
    ...(colored && {
      brickStarts: tableTexture(colored.brickStarts, grid),
      rowStarts: listTexture(colored.rowStarts),
      colors: listTexture(colored.colors),
    }),
  };
  const uniforms = {
    ...Object.fromEntries(Object.entries(textures).map(([name, value]) => [name, { value }])),
    sharing: { value: colored?.sharing ?? 0 },
    baseColor: { value: colorOf(maskColorOf(layer.style)) },
    shownMin: { value: new Vector3() },
    shownMax: { value: new Vector3(...grid.dims) },
    sections: { value: Array.from({ length: MAX_SECTIONS }, () => new Vector4()) },
    sectionCount: { value: 0 },
    eye: { value: new Vector3() },
    forward: { value: new Vector3() },
    viewHeight: { value: 1 },
  };
  const material = new ShaderMaterial({
    glslVersion: GLSL3,
    defines: { MAX_SECTIONS, HAS_COLORS: colored !== undefined },
    uniforms,
    vertexShader,
    fragmentShader,
    // The box's back faces are drawn, so that it still works with the eye inside it.
    side: BackSide,
  });
  const [width, height, depth] = grid.dims;
  const box = new Mesh(new BoxGeometry(width, height, depth).translate(width / 2, height / 2, depth / 2), material);
  const [x, y, z] = (grid.axes ?? WORLD_AXES).map((axis) => new Vector3(...axis));
  const basis = new Matrix4().makeBasis(x, y, z).scale(new Vector3(...grid.voxelSize));
  // A rotation and a scale cannot say that axes are out of square.
  box.updateMatrix = () => {
    box.matrix.copy(basis).setPosition(box.position);
    box.matrixWorldNeedsUpdate = true;
  };

  box.onBeforeRender = (renderer, _scene, camera) => {
    const toGrid = box.matrixWorld.clone().invert();
    uniforms.eye.value.copy(camera.position).applyMatrix4(toGrid);
    camera.getWorldDirection(uniforms.forward.value).transformDirection(toGrid);
    uniforms.viewHeight.value = renderer.domElement.height;
    const planes = renderer.clippingPlanes.slice(0, MAX_SECTIONS).map((plane) => plane.clone().applyMatrix4(toGrid));
    for (const [at, { normal, constant }] of planes.entries())
      uniforms.sections.value[at].set(...normal.toArray(), constant);
    uniforms.sectionCount.value = planes.length;
    material.uniformsNeedUpdate = true;
  };
  return {
    ...placed(box, grid.origin, Object.values(textures)),
    histogram: colored?.histogram,
    hitBy: (ray, sections) => {
      box.updateMatrixWorld();
      const toGrid = box.matrixWorld.clone().invert();
      const shown = { min: uniforms.shownMin.value.toArray(), max: uniforms.shownMax.value.toArray() };
      const planes = sections.map((plane) => plane.clone().applyMatrix4(toGrid));
      return firstHit(ray.clone().applyMatrix4(toGrid), bricks, grid.dims, shown, planes)
        ?.applyMatrix4(box.matrixWorld)
        .toArray();
    },
    restyle: (style) => {
      uniforms.baseColor.value = colorOf(maskColorOf(style));
      const { min, max } = shownBox(cutawayOf(style, grid.dims), grid.dims);
      uniforms.shownMin.value.set(...min);
      uniforms.shownMax.value.set(...max);
    },
  };
}
