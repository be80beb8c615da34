type Settings = Record<string, unknown>;

/** Compiles one of jSquash's codecs on first use. Each call of the result gives the settings for a new instance. */
export function codecSettings(wasmDataUrl: string): () => Promise<Settings> {
  let compiled: Promise<WebAssembly.Module> | undefined;
  return async () => {
    compiled ??= WebAssembly.compile(
      Uint8Array.from(atob(wasmDataUrl.slice(wasmDataUrl.indexOf(',') + 1)), (character) => character.charCodeAt(0)),
    );
    const module = await compiled;
    return {
      noInitialRun: true,
      locateFile: (name: string) => name,
      instantiateWasm: (imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void) => {
        const instance = new WebAssembly.Instance(module, imports);
        receive(instance);
        return instance.exports;
      },
    };
  };
}
