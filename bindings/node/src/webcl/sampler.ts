import type { Answer } from "./constants";
import type { WebCLContext } from "./context";
import { release, toHandle, WebCLObject } from "./object";

interface SamplerInfo {
  SAMPLER_CONTEXT: WebCLContext;
  SAMPLER_NORMALIZED_COORDS: boolean;
}

/** How a kernel reads an image. */
export class WebCLSampler extends WebCLObject {
  getInfo<Name extends number>(name: Name): Answer<Name, SamplerInfo> {
    return toHandle(this, "WebCLSampler").query(name);
  }

  release(): void {
    release(this, "WebCLSampler");
  }
}
