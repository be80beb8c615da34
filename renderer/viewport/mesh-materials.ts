import {
  Color,
  MeshBasicMaterial,
  MeshPhongMaterial,
  MeshStandardMaterial,
  type Texture,
  Vector2,
  type WebGLProgramParametersWithUniforms,
} from 'three';
import { PLAIN_COLORS } from '../../compute/display/colors.ts';
import type { MeshCopy } from '../../compute/display/mesh-copy.ts';
import type { Material, TextureSlot } from '../../compute/geometry/material.ts';
import { colorOf } from './layer-object.ts';
import occludeHeadlight from './shaders/occlude-headlight.glsl?raw';
import reflectRoom from './shaders/reflect-room.glsl?raw';

const DARKEST = 0.2;
const SPECULAR = 0x181818;

export type SurfaceMaterial = MeshBasicMaterial | MeshPhongMaterial | MeshStandardMaterial;

/** For a mesh that has no materials, or is coloured by an attribute. */
export function plainSurface({ colors, normals }: MeshCopy): SurfaceMaterial {
  const tint = colors ? { vertexColors: true } : { color: colorOf(PLAIN_COLORS.mesh) };
  return new MeshPhongMaterial({ ...tint, specular: SPECULAR, flatShading: !normals });
}

/** A material as glTF describes it. One that says nothing of its finish is lit as a plain mesh is. */
export function materialSurface(material: Material, loaded: Map<string, Texture>, copy: MeshCopy): SurfaceMaterial {
  const { textures, alphaMode, alphaCutoff = 0.5, metallic, roughness, normalScale = 1 } = material;
  const mapOf = (slot: TextureSlot): Texture | null => loaded.get(textures[slot]?.image.blob ?? '') ?? null;
  const [red, green, blue, opacity] = material.color;
  const base = {
    color: new Color(red, green, blue),
    map: mapOf('color'),
    opacity,
    transparent: alphaMode ? alphaMode === 'blend' : opacity < 1,
    alphaTest: alphaMode === 'mask' ? alphaCutoff : 0,
  };
  if (material.isUnlit && base.map) return new MeshBasicMaterial(base);

  // Without its texture, a surface that glows in places would glow all over.
  const glow = textures.emissive && !mapOf('emissive') ? undefined : material.emissive;
  // Pure black would be a silhouette, with no shape to it.
  if (!material.emissive) base.color.addScalar(Math.max(0, DARKEST - Math.max(red, green, blue)));
  const lit = {
    ...base,
    flatShading: !copy.normals,
    normalMap: mapOf('normal'),
    normalScale: new Vector2(normalScale, normalScale),
    aoMap: mapOf('occlusion'),
    aoMapIntensity: material.occlusionStrength ?? 1,
    emissive: new Color(...(glow ?? [0, 0, 0])),
    emissiveMap: mapOf('emissive'),
  };
  const finishMap = mapOf('metallicRoughness');
  const hasFinish = textures.metallicRoughness ? finishMap : metallic !== undefined || roughness !== undefined;
  const surface = hasFinish
    ? new MeshStandardMaterial({
        ...lit,
        metalness: metallic ?? 0,
        roughness: roughness ?? 1,
        metalnessMap: finishMap,
        roughnessMap: finishMap,
      })
    : new MeshPhongMaterial({ ...lit, specular: SPECULAR });
  surface.onBeforeCompile = fitToHeadlight;
  return surface;
}

function fitToHeadlight(shader: WebGLProgramParametersWithUniforms): void {
  shader.fragmentShader = shader.fragmentShader
    .replace('#include <lights_fragment_maps>', `$&\n${reflectRoom}`)
    .replace('#include <aomap_fragment>', `$&\n${occludeHeadlight}`);
}
