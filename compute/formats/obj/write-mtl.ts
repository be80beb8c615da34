import type { Job } from '../../core/job.ts';
import { rounded } from '../../core/wording.ts';
import type { Material, TextureSlot } from '../../geometry/material.ts';
import type { Destination } from '../format.ts';
import { writeBeside, writeTextureFiles } from '../images/export-textures.ts';
import { warnOfLostMaterialParts } from '../io/mesh-export.ts';
import { safeStemOf } from '../io/paths.ts';

const MAP_KEYWORDS: [TextureSlot, string][] = [
  ['color', 'map_Kd'],
  ['emissive', 'map_Ke'],
  ['normal', 'norm'],
];

export interface WrittenLibrary {
  fileName: string;
  /** Of each material: one word, and unlike the others. */
  names: string[];
}

/** Writes the MTL file and its textures beside the output. */
export async function writeMtl(job: Job, materials: Material[], destination: Destination): Promise<WrittenLibrary> {
  const slots = MAP_KEYWORDS.map(([slot]) => slot);
  warnOfLostMaterialParts(job, 'OBJ', materials, [
    ...slots,
    'colours',
    'metallic and roughness values',
    'emission',
    'texture clamping',
  ]);
  const kept = materials.map((material) => ({
    ...material,
    textures: Object.fromEntries(
      Object.entries(material.textures).filter(([slot]) => slots.includes(slot as TextureSlot)),
    ),
  }));
  const files = await writeTextureFiles(job, kept, destination);
  const names = distinctWords(materials.map(({ name }) => name));
  const text = materials.map((material, index) => materialText(material, names[index], files)).join('\n');
  const fileName = `${safeStemOf(destination.path)}.mtl`;
  await writeBeside(destination, fileName, new TextEncoder().encode(text));
  return { fileName, names };
}

function distinctWords(names: string[]): string[] {
  const taken = new Set<string>();
  return names.map((name, index) => {
    let word = name.replace(/[\s\p{Cc}#\\]+/gu, '_') || 'material';
    while (taken.has(word)) word += `_${index + 1}`;
    taken.add(word);
    return word;
  });
}

function materialText(material: Material, name: string, files: Map<string, string>): string {
  const { color, emissive, metallic, roughness, normalScale, textures } = material;
  const line = (keyword: string, ...values: (number | undefined)[]): string[] =>
    values[0] === undefined ? [] : [`${keyword} ${values.map((value = 0) => rounded(value)).join(' ')}`];
  const maps = MAP_KEYWORDS.flatMap(([slot, keyword]) => {
    const texture = textures[slot];
    if (!texture) return [];
    const clamp = texture.wrap?.every((mode) => mode === 'clamp') ? ['-clamp on'] : [];
    const strength = slot === 'normal' ? line('-bm', normalScale) : [];
    return [keyword, ...clamp, ...strength, files.get(texture.image.blob)].join(' ');
  });
  return [
    `newmtl ${name}`,
    ...line('Kd', ...color.slice(0, 3)),
    ...line('d', color[3]),
    ...line('Ke', ...(emissive ?? [])),
    ...line('Pm', metallic),
    ...line('Pr', roughness),
    'illum 1',
    ...maps,
    '',
  ].join('\n');
}
