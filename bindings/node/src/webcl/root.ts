import { abandon, hear, keepAlive, schedule } from "./callbacks";
import { type Constants, constants } from "./constants";
import { WebCLContext } from "./context";
import { isSequence, tagOf, toOptionalCallback, toText, toUint } from "./convert";
import type { WebCLCallback, WebCLEvent } from "./event";
import { WebCLException } from "./exception";
import { reportEndedFaults } from "./fault-log";
import { type Backend, type Connect, Host } from "./host";
import type { Failure, Id } from "./messages";
import { Handle, ROOT, toHandle, toHandles, tryHandle } from "./object";
import type { WebCLOptions } from "./options";
import { discoverPlatforms, type WebCLDevice, type WebCLPlatform } from "./platform";
import { deliverReads } from "./reads";

/** Shows the constructor that `openWebCL` is its caller. */
const KEY = Symbol();

type Start = (lose: (why: Failure) => void) => Backend;

/** For the forms of drafts before 1.0, which many old pages use. */
function outdated(form: string, instead: string): string {
  return `${form} is from a draft before WebCL 1.0, which has ${instead}`;
}

const CREATE_CONTEXT = "webcl.createContext(device), (devices), (deviceType) and (platform, deviceType)";

/** Says why, if `target` starts a form of `createContext` that is not offered. */
function refuseOtherForms(target: unknown, isAlone: boolean): void {
  const kind = tagOf(target);
  if (kind === "WebGLRenderingContext" || kind === "WebGL2RenderingContext") {
    throw new WebCLException("a context that shares with WebGL needs KHR_gl_sharing, which is not offered", "WEBCL_EXTENSION_NOT_ENABLED");
  }
  if (kind === "Object" && isAlone) throw new WebCLException(outdated("createContext({ ... })", CREATE_CONTEXT), "INVALID_DEVICE_TYPE");
}

class Root {
  readonly #connect: Start;
  #root?: Handle;
  #isOpen = false;

  /** @internal */
  constructor(key: typeof KEY, connect: Start) {
    if (key !== KEY) throw new TypeError(`Illegal constructor: ${outdated("new WebCL()", "the object `webcl`")}`);
    this.#connect = connect;
  }

  /** The back end is not started until a method needs it. */
  #start(): Handle {
    if (this.#root === undefined) {
      const host: Host = new Host(this.#connect((why) => {
        host.noteFailure(why);
        abandon(host);
      }));
      this.#root = new Handle("WebCL", ROOT).join(host, host.backend.bytes);
    }
    return this.#root;
  }

  #open(): Handle {
    const root = this.#start();
    if (!this.#isOpen) discoverPlatforms(root);
    this.#isOpen = true;
    return root;
  }

  #ownPlatform(value: unknown): Handle {
    const platform = toHandle(value, "WebCLPlatform", "platform");
    if (this.#open().related.includes(platform)) return platform;
    throw new WebCLException("platform belongs to another WebCL instance", "INVALID_PLATFORM");
  }

  get [Symbol.toStringTag](): string {
    return "WebCL";
  }

  /** Empty where there is no OpenCL driver. */
  getPlatforms(): WebCLPlatform[] {
    const root = this.#open();
    return root.host.call("platforms").map((id) => root.find(id).object as WebCLPlatform);
  }

  createContext(deviceType?: number): WebCLContext;
  createContext(platform: WebCLPlatform, deviceType?: number): WebCLContext;
  createContext(devices: WebCLDevice | Iterable<WebCLDevice>): WebCLContext;
  createContext(target?: unknown, deviceType?: unknown): WebCLContext {
    const root = this.#open();
    const given = tryHandle(target);
    const ofType = (owner: Handle, type: unknown): [Handle, Id] => {
      const wanted = toUint(type ?? constants.DEVICE_TYPE_DEFAULT, "deviceType", "INVALID_DEVICE_TYPE");
      return [owner, root.host.call("create_context_of_type", owner.id, wanted)];
    };
    const forDevices = (devices: Handle[]): [Handle, Id] => {
      return [devices[0], root.host.call("create_context_for", root.ownAll(devices, "devices"))];
    };

    if (!isSequence(target)) refuseOtherForms(target, deviceType === undefined);
    let made: [Handle, Id];
    if (given?.kind === "WebCLDevice") made = forDevices([given]);
    else if (isSequence(target)) made = forDevices(toHandles(target, "WebCLDevice", "devices"));
    else if (given !== undefined || deviceType !== undefined) made = ofType(this.#ownPlatform(target), deviceType);
    else made = ofType(root, target);

    const [origin, id] = made;
    return new WebCLContext(origin.child("WebCLContext", id));
  }

  /** The extensions that all devices have. */
  getSupportedExtensions(): string[] {
    return this.#open().host.call("supported_extensions", ROOT);
  }

  /** Enables an extension on all devices, for contexts made from now on. */
  enableExtension(extensionName: string): boolean {
    return this.#open().host.call("enable_extension", ROOT, toText(extensionName, "extensionName"));
  }

  /** Calls `whenFinished` once all the events are complete; without it, blocks until then. */
  waitForEvents(eventWaitList: Iterable<WebCLEvent>, whenFinished?: WebCLCallback | null): void {
    const root = this.#open();
    const callback = toOptionalCallback(whenFinished, "whenFinished");
    const events = toHandles(eventWaitList, "WebCLEvent", "eventWaitList", "INVALID_EVENT_WAIT_LIST");
    // The events may all be another instance's.
    const owner = events.find((event) => event.related.length > 0) ?? root;
    const [host, ids] = [owner.host, owner.ownAll(events, "eventWaitList")];
    if (callback) return schedule({ host, callback, owners: events, events }, (ticket) => host.call("wait_for_events", ids, ticket));
    try {
      host.call("wait_for_events", ids, null);
    } finally {
      deliverReads(host);
    }
  }

  /** Releases every context of this object, and everything made from them. */
  releaseAll(): void {
    reportEndedFaults();
    this.#root?.releaseAll();
    keepAlive();
  }

  /** Our addition: loses this instance now. An isolated one's process ends, whatever it is doing. */
  close(): void {
    const { host } = this.#start();
    host.close();
    abandon(host);
  }
}

// As in WebIDL, the constants are on the class and on its instances, and cannot be changed.
for (const [name, value] of Object.entries(constants)) {
  Object.defineProperty(Root, name, { value, enumerable: true });
  Object.defineProperty(Root.prototype, name, { value, enumerable: true });
}
Object.defineProperty(Root, "name", { value: "WebCL" });
for (const [name, instead] of [["createContext", CREATE_CONTEXT], ["getPlatforms", "webcl.getPlatforms()"]]) {
  const value = (): never => {
    throw new TypeError(outdated(`WebCL.${name}()`, instead));
  };
  Object.defineProperty(Root, name, { value, writable: true, configurable: true });
}

/** The entry point of the API. */
export interface WebCL extends Root, Constants {}
export const WebCL = Root as unknown as Constants & (abstract new () => WebCL);

/** Makes a `WebCL` whose objects are held by the back end that `connect` starts. */
export function openWebCL(connect: Connect, options: WebCLOptions): WebCL {
  return new Root(KEY, (lose) => connect(options, hear, lose)) as WebCL;
}
