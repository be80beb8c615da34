// 3D Slicer describes the segments of a .seg.nrrd file in key/value pairs.
import { InputError } from '../../core/errors.ts';
import { quoted } from '../../core/wording.ts';
import { vec3 } from '../../geometry/vector.ts';
import { MAX_LABEL, type VoxelData } from '../../geometry/voxel-grid.ts';
import type { Segment } from '../volume/volume.ts';

/** Undefined if the file has none. */
export function readSegments(pairs: Map<string, string>, layers: number): Segment[] | undefined {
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
      const shares = pair('Color')?.split(/\s+/).map(Number) ?? [];
      const hasColor = shares.length >= 3 && shares.every((share) => share >= 0 && share <= 1);
      return { label, layer, name, ...(hasColor && { color: vec3((c) => Math.round(255 * shares[c])) }) };
    });
}

export function segmentPairs(
  { dims }: VoxelData,
  materials: Required<Pick<Segment, 'label' | 'name' | 'color'>>[],
): string[] {
  const extent = dims.map((size) => `0 ${size - 1}`).join(' ');
  const pairs = materials.flatMap(({ label, name, color }, index) =>
    Object.entries({
      Color: color.map((value) => Number((value / 255).toFixed(6))).join(' '),
      Extent: extent,
      ID: `Segment_${label}`,
      LabelValue: label,
      Layer: 0,
      Name: name.replaceAll('\\', '\\\\').replace(/\r\n|[\r\n]/g, '\\n'),
    }).map(([key, value]) => `Segment${index}_${key}:=${value}`),
  );
  return [
    ...pairs,
    'Segmentation_ContainedRepresentationNames:=Binary labelmap|',
    'Segmentation_MasterRepresentation:=Binary labelmap',
    'Segmentation_ReferenceImageExtentOffset:=0 0 0',
  ];
}
