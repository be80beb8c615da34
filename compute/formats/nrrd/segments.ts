// 3D Slicer describes the segments of a .seg.nrrd file in key/value pairs.
import { InputError } from '../../core/errors.ts';
import { quoted } from '../../core/wording.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import { MAX_LABEL, type VoxelMaterial } from '../../geometry/voxel-grid.ts';
import { labelColor, segmentsByLabel } from '../../geometry/voxel-labels.ts';

/** Undefined if the file has none. */
export function readSegments(pairs: Map<string, string>, layers: number): VoxelMaterial[] | undefined {
  const indices = new Set([...pairs.keys()].flatMap((key) => /^Segment(\d+)_/.exec(key)?.[1] ?? []));
  if (indices.size === 0) return undefined;
  return [...indices]
    .sort((a, b) => Number(a) - Number(b))
    .map((index) => {
      const pair = (name: string): string | undefined => pairs.get(`Segment${index}_${name}`)?.trim();
      const name = pair('Name') || pair('ID') || `Segment ${index}`;
      // Older files give each segment a layer of its own, and name neither that nor its value.
      const [label, layer] = [Number(pair('LabelValue') ?? 1), Number(pair('Layer') ?? (layers > 1 ? index : 0))];
      if (
        !Number.isInteger(label) ||
        label < 1 ||
        label > MAX_LABEL ||
        !Number.isInteger(layer) ||
        layer < 0 ||
        layer >= layers
      )
        throw new InputError(`the label value or the layer of the segment ${quoted(name)} is out of range`);
      const fractions = pair('Color')?.split(/\s+/).map(Number) ?? [];
      const hasColor = fractions.length >= 3 && fractions.every((fraction) => fraction >= 0 && fraction <= 1);
      const [id, tags] = [pair('ID'), pair('Tags')];
      const segment = { layer, value: label, ...(id && { id }), ...(tags && { tags }) };
      return { label, name, ...(hasColor && { color: vec3((c) => Math.round(255 * fractions[c])) }), segment };
    });
}

/** Segments in layers, so that each is whole where they overlap. */
export interface Layering {
  layers: number;
  places: Map<VoxelMaterial, { layer: number; value: number }>;
  /** What each layer holds for a voxel, at `label * layers + layer`. */
  table: Uint16Array;
}

/**
 * Segments that do not overlap share one layer, with their labels as values. Otherwise each keeps the layer and the
 * value that it was read with if it can, and else takes the first layer that has room for it.
 */
export function layeringOf(materials: readonly VoxelMaterial[]): Layering {
  const byLabel = segmentsByLabel(materials);
  const overlaps = [...byLabel.values()].filter((segments) => segments.length > 1);
  const segments = materials.filter((material) => byLabel.get(material.label)?.[0] === material);
  const valuesIn = new Map<number, Set<number>>();
  const places: Layering['places'] = new Map();
  for (const segment of segments) {
    const rivals = overlaps.filter((shared) => shared.includes(segment)).flat();
    const wanted = (overlaps.length > 0 && segment.segment) || { layer: 0, value: segment.label };
    let { layer, value } = wanted;
    while (rivals.some((rival) => places.get(rival)?.layer === layer)) layer++;
    const taken = valuesIn.get(layer) ?? new Set();
    while (value < 1 || value > MAX_LABEL || taken.has(value)) value = (value % MAX_LABEL) + 1;
    valuesIn.set(layer, taken.add(value));
    places.set(segment, { layer, value });
  }
  const used = [...valuesIn.keys()].sort((a, b) => a - b);
  for (const place of places.values()) place.layer = used.indexOf(place.layer);

  const layers = Math.max(1, used.length);
  const table = new Uint16Array(layers * (materials.reduce((most, { label }) => Math.max(most, label), 0) + 1));
  for (const [label, members] of byLabel)
    for (const { layer, value } of members.flatMap((member) => places.get(member) ?? []))
      table[label * layers + layer] = value;
  return { layers, places, table };
}

/** `sizes` are along the file's axes. */
export function segmentPairs(sizes: Vec3, { places }: Layering): string[] {
  const extent = sizes.map((size) => `0 ${size - 1}`).join(' ');
  const ids = new Set<string>();
  const pairs = [...places].flatMap(([material, { layer, value }], index) => {
    let id = material.segment?.id ?? `Segment_${material.label}`;
    while (ids.has(id)) id += `_${material.label}`;
    ids.add(id);
    return Object.entries({
      Color: labelColor(material)
        .map((channel) => Number((channel / 255).toFixed(6)))
        .join(' '),
      Extent: extent,
      ID: id,
      LabelValue: value,
      Layer: layer,
      Name: material.name,
      ...(material.segment?.tags && { Tags: material.segment.tags }),
    }).map(
      ([key, text]) => `Segment${index}_${key}:=${`${text}`.replaceAll('\\', '\\\\').replace(/\r\n|[\r\n]/g, '\\n')}`,
    );
  });
  return [
    ...pairs,
    'Segmentation_ContainedRepresentationNames:=Binary labelmap|',
    'Segmentation_MasterRepresentation:=Binary labelmap',
    'Segmentation_ReferenceImageExtentOffset:=0 0 0',
  ];
}
