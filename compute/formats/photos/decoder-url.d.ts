declare module '@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm?url&inline' {
  const dataUrl: string;
  export default dataUrl;
}

declare module '@jsquash/webp/codec/dec/webp_dec.wasm?url&inline' {
  const dataUrl: string;
  export default dataUrl;
}
