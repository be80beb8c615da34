declare module '*?url&inline' {
  const dataUrl: string;
  export default dataUrl;
}

declare module '*.as.ts?simd' {
  const dataUrl: string;
  export default dataUrl;
}

declare module '*.as.ts?simd&alone' {
  const dataUrl: string;
  export default dataUrl;
}
