declare module 'occt-import-js/dist/*' {
  const text: string;
  export default text;
}

declare module 'draco3dgltf/*' {
  const text: string;
  export default text;
}
