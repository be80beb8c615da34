import type { Job } from '../../core/job.ts';
import { getBlob } from '../../core/store.ts';
import { quoted } from '../../core/wording.ts';
import type { Texture, WrapMode } from '../../geometry/material.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import { readFloats, surfaceAttributesOf } from '../../geometry/surface-attributes.ts';
import type { Destination } from '../format.ts';
import { exportedImage } from '../images/export-textures.ts';
import { JPEG, PNG } from '../images/image-types.ts';
import { warnOfLostAttributes, warnOfLostMaterialParts } from '../io/mesh-export.ts';
import { colorOfMaterial, vertexColorsOf } from '../io/packed-colors.ts';
import { colorText } from '../io/palette.ts';
import { shortDecimal } from '../text/write-text.ts';
import { escapeXml } from '../xml/xml-tags.ts';

export const OBJECT_ID = 1;
const BASE_ID = 2;
const COLORS_ID = 3;
/** Each texture takes two ids: its image's, and then its coordinates'. */
const FIRST_TEXTURE_ID = 4;
const TILE_STYLES: Record<WrapMode, string> = { repeat: 'wrap', clamp: 'clamp', mirror: 'mirror' };

export interface Properties {
  images: { path: string; bytes: Uint8Array }[];
  resources(): Iterable<string>;
  /** Attributes of the object and of a triangle, each after a space. */
  ofObject: string;
  ofTriangle(triangle: number): string;
}

/** A triangle can have one kind of property: its texture if it has one, else its vertices' colours, else its material's. */
export async function propertiesOf(
  job: Job,
  data: MeshData,
  indices: Uint32Array,
  destination: Destination,
): Promise<Properties> {
  const { materials = [], vertexCount, triangleCount } = data;
  const { color, normal, uv, others } = surfaceAttributesOf(data);
  const triangleMaterials = data.triangleMaterials && (await getBlob(job.store, data.triangleMaterials, Uint16Array));
  const materialOf = (triangle: number): number => triangleMaterials?.[triangle] ?? 0;
  const textures = materials.map(({ textures }) =>
    uv && isWritable(job, textures.color) ? textures.color : undefined,
  );
  const uvs = uv && textures.some(Boolean) ? await readFloats(job.store, uv, 0, vertexCount) : undefined;
  const colorOf =
    color && !(uvs && textures.every(Boolean)) ? await vertexColorsOf(job.store, color, vertexCount) : undefined;

  const lost = [normal, uvs ? color : uv, ...others].filter((attribute) => attribute !== undefined);
  warnOfLostAttributes(job, uvs && color ? 'a textured 3MF' : '3MF', lost);
  const hidesColors = materials.some(({ color }, index) => (colorOf || textures[index]) && color.some((c) => c !== 1));
  warnOfLostMaterialParts(job, '3MF', materials, [
    'color',
    'texture clamping',
    'mirrored or one-way texture wrapping',
    ...(hidesColors ? [] : (['colours'] as const)),
  ]);

  const images = new Map<string, Properties['images'][number]>();
  for (const texture of textures) {
    if (!texture || images.has(texture.image.blob)) continue;
    const path = `3D/Textures/${images.size + 1}.${texture.mediaType === PNG ? 'png' : 'jpg'}`;
    images.set(texture.image.blob, { path, bytes: await exportedImage(job, texture, materials, destination) });
  }

  // Each textured material lists the coordinates of just its own vertices.
  const coordinates = textures.map((): number[] => []);
  const places = new Uint32Array(uvs ? indices.length : 0);
  const last = {
    material: new Int32Array(uvs ? vertexCount : 0).fill(-1),
    place: new Uint32Array(uvs ? vertexCount : 0),
  };
  for (let at = 0; uvs && at < 3 * triangleCount; at++) {
    const [vertex, material] = [indices[at], materialOf(Math.floor(at / 3))];
    if (last.material[vertex] !== material) last.place[vertex] = coordinates[material].push(vertex) - 1;
    last.material[vertex] = material;
    places[at] = last.place[vertex];
  }

  const ofCorners = (id: number, list: Uint32Array, at: number): string =>
    ` pid="${id}" p1="${list[at]}" p2="${list[at + 1]}" p3="${list[at + 2]}"`;
  return {
    images: [...images.values()],
    ofObject: materials.length > 0 || colorOf ? ` pid="${materials.length > 0 ? BASE_ID : COLORS_ID}" pindex="0"` : '',
    ofTriangle(triangle: number): string {
      const material = materialOf(triangle);
      if (textures[material]) return ofCorners(FIRST_TEXTURE_ID + 2 * material + 1, places, 3 * triangle);
      if (colorOf) return ofCorners(COLORS_ID, indices, 3 * triangle);
      return material > 0 ? ` pid="${BASE_ID}" p1="${material}"` : '';
    },
    *resources(): Iterable<string> {
      if (materials.length > 0) {
        yield `<basematerials id="${BASE_ID}">\n`;
        for (const material of materials)
          yield `<base name="${escapeXml(material.name)}" displaycolor="${colorText(colorOfMaterial(material))}"/>\n`;
        yield '</basematerials>\n';
      }
      if (colorOf) {
        yield `<m:colorgroup id="${COLORS_ID}">\n`;
        for (let vertex = 0; vertex < vertexCount; vertex++) yield `<m:color color="${colorText(colorOf(vertex))}"/>\n`;
        yield '</m:colorgroup>\n';
      }
      for (const [material, texture] of textures.entries()) {
        if (!texture || !uvs || coordinates[material].length === 0) continue;
        const id = FIRST_TEXTURE_ID + 2 * material;
        const [alongU, alongV] = (texture.wrap ?? (['repeat', 'repeat'] as const)).map((mode) => TILE_STYLES[mode]);
        yield `<m:texture2d id="${id}" path="/${images.get(texture.image.blob)?.path}" contenttype="${texture.mediaType}" tilestyleu="${alongU}" tilestylev="${alongV}"${texture.isNearest ? ' filter="nearest"' : ''}/>\n`;
        yield `<m:texture2dgroup id="${id + 1}" texid="${id}">\n`;
        for (const vertex of coordinates[material])
          yield `<m:tex2coord u="${shortDecimal(uvs[2 * vertex] || 0)}" v="${shortDecimal(uvs[2 * vertex + 1] || 0)}"/>\n`;
        yield '</m:texture2dgroup>\n';
      }
    },
  };
}

function isWritable(job: Job, texture: Texture | undefined): boolean {
  if (!texture) return false;
  if (texture.mediaType === PNG || texture.mediaType === JPEG) return true;
  job.warn(`3MF cannot hold the texture ${quoted(texture.name)}, which is not PNG or JPEG; OBJ can`);
  return false;
}
