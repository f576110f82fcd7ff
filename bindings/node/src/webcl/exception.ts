/**
 * What a WebCL method throws. `name` is the specification's name for the error, such as
 * `INVALID_VALUE`, and `message` says which argument was wrong and why.
 */
export class WebCLException extends Error {
  constructor(message = "", name = "WEBCL_IMPLEMENTATION_FAILURE") {
    super(message);
    Object.defineProperty(this, "name", { value: name, writable: true, configurable: true });
    Error.captureStackTrace?.(this, new.target);
  }

  get [Symbol.toStringTag](): string {
    return "WebCLException";
  }
}

// The specification makes it a DOMException. It only borrows that prototype, since a real one
// arrives as `{}` when Node sends it from a worker or a test to its parent.
Object.setPrototypeOf(WebCLException.prototype, DOMException.prototype);
Object.defineProperty(WebCLException.prototype, "code", { value: 0, writable: true, configurable: true });
