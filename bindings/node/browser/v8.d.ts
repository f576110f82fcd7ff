/** Not every engine has this. */
interface ErrorConstructor {
  captureStackTrace?(target: object, constructor?: unknown): void;
}
