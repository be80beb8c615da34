import type { VoxelMaterial } from '../../geometry/voxel-grid.ts';

/**
 * The labels that a typed list means, and its items that mean none. A number is a label before it is a name, and a
 * name may have commas of its own.
 */
export function chooseLabels(
  materials: readonly VoxelMaterial[],
  typed: string,
): { chosen: Set<number>; unknown: string[] } {
  const folded = (text: string): string => text.normalize('NFC').trim().toLowerCase();
  const [labels, byName] = [new Set(materials.map(({ label }) => label)), new Map<string, number[]>()];
  for (const { label, name } of materials) byName.set(folded(name), [...(byName.get(folded(name)) ?? []), label]);
  const mostItems = materials.reduce((most, { name }) => Math.max(most, name.split(',').length), 1);
  const meantBy = (text: string): number[] =>
    labels.has(Number(text)) ? [Number(text)] : (byName.get(folded(text)) ?? []);

  const [chosen, unknown] = [new Set<number>(), [] as string[]];
  for (const items = typed.split(','); items.length > 0; ) {
    let count = Math.min(mostItems, items.length);
    while (count > 1 && meantBy(items.slice(0, count).join(',')).length === 0) count--;
    const text = items.splice(0, count).join(',').trim();
    for (const label of meantBy(text)) chosen.add(label);
    if (text !== '' && meantBy(text).length === 0) unknown.push(text);
  }
  return { chosen, unknown };
}
