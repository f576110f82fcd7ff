import endless from "./examples/endless.cl";
import filter from "./examples/filter.cl";
import forbidden from "./examples/forbidden.cl";
import fractal from "./examples/fractal.cl";
import glass from "./examples/glass.cl";
import offByOne from "./examples/off-by-one.cl";

export const EXAMPLES: Record<string, string> = {
  "An image filter": filter,
  "A fractal": fractal,
  "An index from data": glass,
  "An off-by-one": offByOne,
  "A forbidden construct": forbidden,
  "An endless loop": endless,
};
