import type { Material, TextureInfo } from '@gltf-transform/core';
import type { Transform } from '@gltf-transform/extensions';
import type { Job } from '../../core/job.ts';
import { quoted } from '../../core/wording.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { filledSlotsOf } from './texture-slots.ts';

/** Which texture coordinates a material uses, and the affine map that it puts them through. */
export interface UvMapping {
  set: number;
  rows: [Vec3, Vec3];
}

/** A mesh has one set of texture coordinates, so the first texture's mapping is worked into them. */
export function uvMappingOf(job: Job, material: Material | null): UvMapping {
  const [first = mappingOf(undefined), ...others] = (material ? filledSlotsOf(material) : []).map(({ info }) =>
    mappingOf(info),
  );
  if (others.some((other) => JSON.stringify(other) !== JSON.stringify(first))) {
    job.warn(
      `the textures of ${quoted(material?.getName() || 'a material')} are mapped in different ways; all now follow the first`,
    );
  }
  return first;
}

function mappingOf(info: TextureInfo | undefined): UvMapping {
  const transform = info?.getExtension<Transform>('KHR_texture_transform');
  const [scaleU, scaleV] = transform?.getScale() ?? [1, 1];
  const [shiftU, shiftV] = transform?.getOffset() ?? [0, 0];
  const angle = transform?.getRotation() ?? 0;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return {
    set: transform?.getTexCoord() ?? info?.getTexCoord() ?? 0,
    rows: [
      [cos * scaleU, sin * scaleV, shiftU],
      [-sin * scaleU, cos * scaleV, shiftV],
    ],
  };
}
