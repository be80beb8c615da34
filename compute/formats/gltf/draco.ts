import wasmDataUrl from 'draco3dgltf/draco_decoder_gltf.wasm?url&inline';
import script from 'draco3dgltf/draco_decoder_gltf_nodejs.js?raw';
import { factoryInScript, startEmscripten } from '../../parallel/wasm.ts';

export function startDraco(): Promise<unknown> {
  return startEmscripten(factoryInScript(script, 'DracoDecoderModule'), wasmDataUrl);
}
