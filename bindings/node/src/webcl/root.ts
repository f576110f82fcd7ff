import { addon, type Id } from "./addon";
import { keepAlive, schedule } from "./callbacks";
import { type Constants, constants } from "./constants";
import { WebCLContext } from "./context";
import { isSequence, toOptionalCallback, toText, toUint } from "./convert";
import type { WebCLCallback, WebCLEvent } from "./event";
import { WebCLException } from "./exception";
import { Handle, idsOf, toHandle, toHandles, tryHandle } from "./object";
import { checkOptions, type WebCLOptions } from "./options";
import { discoverPlatforms, type WebCLDevice, type WebCLPlatform } from "./platform";
import { deliverReads } from "./reads";

/** Shows the constructor that `createWebCL` is its caller. */
const KEY = Symbol();

class Root {
  readonly #options: WebCLOptions;
  #state?: { handle: Handle; platforms: WebCLPlatform[] };

  /** @internal */
  constructor(key: typeof KEY, options: WebCLOptions) {
    if (key !== KEY) throw new TypeError("Illegal constructor: WebCL");
    this.#options = checkOptions(options);
  }

  /** Neither the addon nor a driver is loaded until a method needs it. */
  #open(): { handle: Handle; platforms: WebCLPlatform[] } {
    if (this.#state === undefined) {
      const handle = new Handle("WebCL", addon().createRoot(this.#options), []);
      this.#state = { handle, platforms: discoverPlatforms(handle) };
    }
    return this.#state;
  }

  #ownPlatform(value: unknown): Handle {
    const platform = toHandle(value, "WebCLPlatform", "platform");
    if (this.#open().handle.related.includes(platform)) return platform;
    throw new WebCLException("platform belongs to another WebCL instance", "INVALID_PLATFORM");
  }

  get [Symbol.toStringTag](): string {
    return "WebCL";
  }

  /** Empty where there is no OpenCL driver. */
  getPlatforms(): WebCLPlatform[] {
    return [...this.#open().platforms];
  }

  createContext(deviceType?: number): WebCLContext;
  createContext(platform: WebCLPlatform, deviceType?: number): WebCLContext;
  createContext(devices: WebCLDevice | Iterable<WebCLDevice>): WebCLContext;
  createContext(target?: unknown, deviceType?: unknown): WebCLContext {
    const root = this.#open().handle;
    const given = tryHandle(target);
    const ofType = (owner: Handle, type: unknown): [Handle, Id] => {
      const wanted = toUint(type ?? constants.DEVICE_TYPE_DEFAULT, "deviceType", "INVALID_DEVICE_TYPE");
      return [owner, addon().createContextOfType(owner.id, wanted)];
    };
    const forDevices = (devices: Handle[]): [Handle, Id] => {
      return [devices[0], addon().createContextFor(root.id, idsOf(devices))];
    };

    let made: [Handle, Id];
    if (given?.kind === "WebCLDevice") made = forDevices([given]);
    else if (isSequence(target)) made = forDevices(toHandles(target, "WebCLDevice", "devices"));
    else if (given !== undefined || deviceType !== undefined) made = ofType(this.#ownPlatform(target), deviceType);
    else made = ofType(root, target);

    const [origin, id] = made;
    return new WebCLContext(new Handle("WebCLContext", id, [origin]));
  }

  /** The extensions that all devices have. */
  getSupportedExtensions(): string[] {
    return addon().supportedExtensions(this.#open().handle.id);
  }

  /** Enables an extension on all devices, for contexts made from now on. */
  enableExtension(extensionName: string): boolean {
    return addon().enableExtension(this.#open().handle.id, toText(extensionName, "extensionName"));
  }

  /** Calls `whenFinished` once all the events are complete; without it, blocks until then. */
  waitForEvents(eventWaitList: Iterable<WebCLEvent>, whenFinished?: WebCLCallback | null): void {
    const root = this.#open().handle;
    const callback = toOptionalCallback(whenFinished, "whenFinished");
    const events = toHandles(eventWaitList, "WebCLEvent", "eventWaitList", "INVALID_EVENT_WAIT_LIST");
    if (callback) {
      return schedule({ callback, owners: events, events }, (ticket) => addon().waitForEvents(root.id, idsOf(events), ticket));
    }
    try {
      addon().waitForEvents(root.id, idsOf(events), null);
    } finally {
      deliverReads();
    }
  }

  /** Releases every context of this object, and everything made from them. */
  releaseAll(): void {
    this.#state?.handle.releaseAll();
    keepAlive();
  }
}

// As in WebIDL, the constants are on the class and on its instances, and cannot be changed.
for (const [name, value] of Object.entries(constants)) {
  Object.defineProperty(Root, name, { value, enumerable: true });
  Object.defineProperty(Root.prototype, name, { value, enumerable: true });
}
Object.defineProperty(Root, "name", { value: "WebCL" });

/** The entry point of the API. */
export interface WebCL extends Root, Constants {}
export const WebCL = Root as unknown as Constants & (abstract new () => WebCL);

/**
 * Makes a `WebCL` with its own enabled extensions and contexts, as a browser does for each page.
 * Hand it to code that must not choose its own options.
 */
export function createWebCL(options: WebCLOptions = {}): WebCL {
  return new Root(KEY, options) as WebCL;
}

/** The `WebCL` with default options. */
export const webcl: WebCL = createWebCL();
