/** Gives an argument or a constant the shape in which a kernel uses it, in either mode. */

import { Input, isArray, product } from "./arrays";
import { zeroPadded } from "./javascript/runtime";
import { pictureGrid, type Pixels } from "./pictures";
import { hostResult, Shaped, Texture } from "./texture";

/**
 * The `Size` of a flat array to a kernel that applies `subscripts` in a row. As in GPU.js, the
 * first of too few runs on through the dimensions that are left out, and the first of too many must be zero.
 */
function indexedBy(size: readonly number[], subscripts: number): readonly number[] {
  if (![1, 2, 3].includes(subscripts)) return size;
  const inner = Array.from({ length: subscripts - 1 }, (_, axis) => size[axis] ?? 1);
  return [...inner, product(size) / product(inner)];
}

/** `count` gives the most subscripts that the kernel applies to the value, if that can be known. */
export function asUsed(value: unknown, count: () => number | undefined): unknown {
  if (value instanceof Input || value instanceof Texture) {
    const size = value instanceof Input ? value.size : value.output;
    if (value instanceof Texture && value.result().shape.length > size.length) return new Shaped(value.result());
    const subscripts = count();
    // With no count there are rows, and using one as a number must not pass unseen.
    if (subscripts === undefined && size.length > 1) return zeroPadded(value.toArray());
    const seen = indexedBy(size, subscripts ?? 0);
    return value instanceof Input ? new Input(value.value, seen) : new Shaped(value.result(), seen.toReversed());
  }
  // JavaScript takes a row of one number for that number.
  const isColumn = Array.isArray(value) && isArray(value[0]) && value.every((row) => isArray(row) && row.length === 1);
  if (isColumn && count() === 1) return value.map(([only]: Iterable<unknown>) => only);
  const grid = pictureGrid(value);
  if (!grid) return value;
  const { width, height, data } = value as Partial<Pixels>;
  return new Shaped(hostResult(grid), grid.shape, { width, height, data });
}
