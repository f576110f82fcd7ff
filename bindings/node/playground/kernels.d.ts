/** The bundler gives a kernel's file as text. */
declare module "*.cl" {
  const source: string;
  export default source;
}
