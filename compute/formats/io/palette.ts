import { asNumbers } from '../../core/scalars.ts';
import { TripleList } from '../../core/triple-list.ts';
import { COLOR, type Column, UV } from '../../geometry/attribute.ts';
import type { RawMesh } from '../../geometry/build-mesh.ts';
import { checkMaterialCount, type Material, plainMaterial } from '../../geometry/material.ts';
import { type CornerAttribute, splitSeams } from '../../geometry/split-seams.ts';

/** Faces in more colours than this are a painted surface, and not a set of parts. */
const MAX_COLOR_MATERIALS = 256;
const WHITE = 0xffffff;
const OPAQUE = 255;

/** 0xRRGGBB, and an opacity out of 255. */
export type PackedColor = [rgb: number, alpha: number];

export function colorText([rgb, alpha]: PackedColor): string {
  return `#${(256 * rgb + alpha)
    .toString(16)
    .padStart(8, '0')
    .slice(0, alpha === OPAQUE ? 6 : 8)}`.toUpperCase();
}

export function coloredMaterial(name: string, [rgb, alpha]: PackedColor): Material {
  return {
    ...plainMaterial(name),
    color: [(rgb >> 16) / 255, ((rgb >> 8) & 255) / 255, (rgb & 255) / 255, alpha / 255],
    ...(alpha < OPAQUE && { alphaMode: 'blend' }),
  };
}

/**
 * What a file's triangles are painted with, corner by corner. An entry is a colour, a material, or a place in a
 * material's texture; entry 0 is bare. Each `add` gives the new entry's number.
 */
export class Palette {
  /** RGB, alpha and nothing. Float32 holds 24 bits exactly. */
  private readonly colors = new TripleList(Float32Array);
  private readonly uvs = new TripleList(Float32Array);
  /** Undefined for a colour. */
  private readonly materials: (Material | undefined)[] = [];

  constructor() {
    this.addMaterial(plainMaterial());
  }

  get size(): number {
    return this.materials.length;
  }

  addColor([rgb, alpha]: PackedColor): number {
    this.colors.push(rgb, alpha, 0);
    this.uvs.push(0, 0, 0);
    return this.materials.push(undefined) - 1;
  }

  addMaterial(material: Material, u = 0, v = 0): number {
    this.colors.push(WHITE, OPAQUE, 0);
    this.uvs.push(u, v, 0);
    return this.materials.push(material) - 1;
  }

  /** `corners` has an entry for each of the mesh's indices. A few flat colours become materials, others an attribute. */
  paint(mesh: RawMesh, corners: Uint32Array): RawMesh {
    const flatColors = mesh.columns?.some(({ name }) => name === COLOR) ? undefined : this.flatColors(corners);
    const indices = new Map<Material, number>();
    const triangleMaterials = new Uint16Array(corners.length / 3);
    let hasColors = false;
    for (let triangle = 0; triangle < triangleMaterials.length; triangle++) {
      const entry = corners[3 * triangle];
      const own = this.materials[entry] ?? flatColors?.get(this.colorKey(entry));
      hasColors ||= !own;
      const material = own ?? (this.materials[0] as Material);
      if (!indices.has(material)) checkMaterialCount(indices.set(material, indices.size).size);
      triangleMaterials[triangle] = indices.get(material) as number;
    }
    const materials = [...indices.keys()];
    const attributes: CornerAttribute[] = [];
    if (hasColors) attributes.push({ name: COLOR, components: 2, values: this.colors.toArray(), corners });
    if (materials.some(({ textures }) => textures.color))
      attributes.push({ name: UV, components: 2, values: this.uvs.toArray(), corners });
    const columns = mesh.columns?.filter(({ name }) => !attributes.some((attribute) => attribute.name === name));
    const split = splitSeams({ ...mesh, columns }, attributes);
    return {
      ...split,
      columns: split.columns?.map((column) => (hasColors && column.name === COLOR ? unpacked(column, split) : column)),
      ...(materials.some((material) => material !== this.materials[0]) && { materials, triangleMaterials }),
    };
  }

  private colorKey(entry: number): number {
    return 256 * this.colors.values[3 * entry] + this.colors.values[3 * entry + 1];
  }

  /** A material for each colour. Undefined if they are too many, or any triangle blends them. */
  private flatColors(corners: Uint32Array): Map<number, Material> | undefined {
    const found = new Map<number, Material>();
    for (let at = 0; at < corners.length; at += 3) {
      if (this.materials[corners[at]]) continue;
      const key = this.colorKey(corners[at]);
      if (key !== this.colorKey(corners[at + 1]) || key !== this.colorKey(corners[at + 2])) return undefined;
      if (found.has(key)) continue;
      if (found.size === MAX_COLOR_MATERIALS) return undefined;
      const color: PackedColor = [Math.floor(key / 256), key % 256];
      found.set(key, coloredMaterial(colorText(color), color));
    }
    return found;
  }
}

/** With alpha only where some triangle shows it. */
function unpacked(packed: Column, { indices }: RawMesh): Column {
  const pairs = asNumbers('float32', packed.bytes);
  const components = indices.some((vertex) => pairs[2 * vertex + 1] < OPAQUE) ? 4 : 3;
  const bytes = new Uint8Array((components * pairs.length) / 2);
  for (let from = 0, at = 0; from < pairs.length; from += 2, at += components) {
    bytes[at] = pairs[from] >> 16;
    bytes[at + 1] = pairs[from] >> 8;
    bytes[at + 2] = pairs[from];
    if (components === 4) bytes[at + 3] = pairs[from + 1];
  }
  return { name: COLOR, type: 'uint8', components, bytes };
}
