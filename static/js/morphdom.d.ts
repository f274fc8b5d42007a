// The package's own types describe an ES module but lie in a CommonJS package, so they are one `default` off.
declare module "morphdom" {
  import types from "morphdom-types";
  export default types.default;
}
