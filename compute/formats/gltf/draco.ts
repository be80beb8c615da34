/// <reference path="../io/library-imports.d.ts" />
import wasmDataUrl from 'draco3dgltf/draco_decoder_gltf.wasm?url&inline';
import script from 'draco3dgltf/draco_decoder_gltf_nodejs.js?raw';
import { startLibrary } from '../io/emscripten.ts';

export function startDraco(): Promise<unknown> {
  return startLibrary({ script, factory: 'DracoDecoderModule', wasmDataUrl });
}
