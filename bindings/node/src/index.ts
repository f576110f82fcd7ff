export { constants as WebCL } from "./constants";
