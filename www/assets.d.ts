// The build turns these files into strings or bytes.
declare module "*.css" {
  const text: string;
  export default text;
}
declare module "*.html" {
  const text: string;
  export default text;
}
declare module "*.gz" {
  const base64: string;
  export default base64;
}
declare module "*.woff2" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

/** The function that the build wraps the whole bundle in. */
declare function mleExplorerSource(): void;
