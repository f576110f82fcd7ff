/**
 * What a WebCL method throws. `name` is the specification's name for the error, such as
 * `INVALID_VALUE`, and `message` says which argument was wrong and why.
 */
export class WebCLException extends DOMException {
  constructor(message = "", name = "WEBCL_IMPLEMENTATION_FAILURE") {
    super(message, name);
  }
}
