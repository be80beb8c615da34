import { Accessor, GLB_BUFFER, type GLTF, type JSONDocument } from '@gltf-transform/core';
import { InputError } from '../../core/errors.ts';
import { counted } from '../../core/wording.ts';
import { MAX_BUFFER_BYTES } from './container.ts';

/** No geometry that is worth reading expands more than this. */
const MAX_EXPANSION = 2048;

interface Span {
  buffer: number;
  byteOffset?: number;
  byteLength: number;
}

type PackedSpan = Span & { count: number; byteStride: number };

export function damaged(detail: string): InputError {
  return new InputError(`the glTF data is damaged: ${detail}`);
}

function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

/** Refuses counts that the buffers are too small for, before the library sets memory aside for them. */
export function checkBufferSizes({ json, resources }: JSONDocument): void {
  const bufferBytes = (json.buffers ?? []).map(({ uri }) => resources[uri ?? GLB_BUFFER]?.length ?? 0);
  let allowance = MAX_EXPANSION * Object.values(resources).reduce((sum, { length }) => sum + length, 0);
  const expand = (bytes: number, what: string): void => {
    allowance -= bytes;
    if (!isCount(bytes) || bytes > MAX_BUFFER_BYTES || allowance < 0)
      throw damaged(`${what} promises ${counted(bytes, 'byte')}, too many for the file`);
  };

  const viewBytes = (json.bufferViews ?? []).map((view, index) => {
    const packed = view.extensions?.EXT_meshopt_compression as PackedSpan | undefined;
    const { buffer, byteOffset = 0, byteLength }: Span = packed ?? view;
    if (!isCount(byteOffset) || !isCount(byteLength) || !(byteOffset + byteLength <= bufferBytes[buffer])) {
      throw damaged(`buffer view ${index} lies outside its buffer`);
    }
    if (packed) expand(packed.count * packed.byteStride, `buffer view ${index}`);
    return packed ? packed.count * packed.byteStride : byteLength;
  });

  for (const [index, accessor] of (json.accessors ?? []).entries()) {
    const checkFit = (
      { bufferView = -1, byteOffset = 0 }: Pick<GLTF.IAccessor, 'bufferView' | 'byteOffset'>,
      count: number,
      size: number,
    ): void => {
      const stride = json.bufferViews?.[bufferView]?.byteStride ?? size;
      const end = byteOffset + (count - 1) * stride + size;
      if (!(isCount(count) && isCount(byteOffset) && stride >= size && end <= viewBytes[bufferView])) {
        throw damaged(`accessor ${index} promises ${counted(count, 'element')}, too many for its buffer view`);
      }
    };
    const { count, sparse } = accessor;
    if (!isCount(count) || typeof accessor.type !== 'string' || !isCount(accessor.componentType))
      throw damaged(`accessor ${index} has no usable count or type`);
    const size = Accessor.getElementSize(accessor.type) * Accessor.getComponentSize(accessor.componentType);
    if (accessor.bufferView !== undefined) checkFit(accessor, count, size);
    // Every accessor is copied, even where many lie over the same bytes.
    expand(count * size, `accessor ${index}`);
    if (!sparse) continue;
    checkFit(sparse.indices, sparse.count, Accessor.getComponentSize(sparse.indices.componentType));
    checkFit(sparse.values, sparse.count, size);
  }
}
