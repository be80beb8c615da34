import script from 'occt-import-js/dist/occt-import-js.js?raw';
import wasmDataUrl from 'occt-import-js/dist/occt-import-js.wasm?url&inline';
import { InputError } from '../../core/errors.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { factoryInScript, startEmscripten } from '../../parallel/wasm.ts';

/** Of the mean side of the model's box. */
const DEFAULT_TOLERANCE_FRACTION = 0.001;
/** OpenCascade's deflection is only an aim: on a doubly curved face it strays a little over twice as far. */
const DEFLECTION_PER_TOLERANCE = 0.4;
/** In radians. It keeps a small hole round however coarse the tolerance is. */
const MAX_TURN = 0.5;

/** A solid or shell where the assembly puts it, in millimetres. Colours are linear. */
export interface CadPart {
  name: string;
  color?: Vec3;
  /** The run of triangles that each face became. */
  brep_faces: { first: number; last: number; color: Vec3 | null }[];
  attributes: { position: { array: number[] } };
  index: { array: number[] };
}

export interface CadNode {
  name: string;
  meshes: number[];
  children: CadNode[];
}

export interface CadModel {
  root: CadNode;
  meshes: CadPart[];
}

interface OpenCascade {
  ReadFile(format: string, content: Uint8Array, settings: object): CadModel & { success: boolean };
}

/** Undefined if OpenCascade finds no shape. Each file gets a new instance, whose memory goes when it is done. */
export async function tessellate(
  format: 'STEP' | 'IGES',
  content: Uint8Array,
  toleranceMm: number | undefined,
): Promise<CadModel | undefined> {
  let isOutOfMemory = false;
  const onOutOfMemory = (): void => {
    isOutOfMemory = true;
  };
  const library = await startEmscripten(factoryInScript<OpenCascade>(script, 'occtimportjs'), wasmDataUrl, {
    onOutOfMemory,
  });
  try {
    const model = library.ReadFile(format.toLowerCase(), content, {
      linearUnit: 'millimeter',
      linearDeflectionType: toleranceMm === undefined ? 'bounding_box_ratio' : 'absolute_value',
      linearDeflection: DEFLECTION_PER_TOLERANCE * (toleranceMm ?? DEFAULT_TOLERANCE_FRACTION),
      angularDeflection: MAX_TURN,
    });
    // OpenCascade reports success all the same, with no triangles on the faces that it had no room for.
    if (!isOutOfMemory) return model.success ? model : undefined;
  } catch {
    if (!isOutOfMemory) throw new InputError(`the ${format} data is damaged`);
  }
  throw new InputError(
    `the ${format} model needs more memory than the reader can have, which is 2 GB at most; ` +
      'give a coarser tolerance, or export it in parts',
  );
}
