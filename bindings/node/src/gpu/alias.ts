export type Callable = (...args: never[]) => unknown;

/** @internal What each alias stands for. */
export const aliased = new WeakMap<Callable, Callable>();

/** The same function under another name, which is the one by which kernels call it once it is added. */
export function alias<Source extends Callable>(name: string, source: Source): Source {
  const renamed = function (this: unknown, ...args: never[]): unknown {
    return source.apply(this, args);
  };
  aliased.set(renamed, source);
  return Object.defineProperty(renamed, "name", { value: name }) as Source;
}
