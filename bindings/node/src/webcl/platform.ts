import { type Answer, constants } from "./constants";
import { toText, toUint } from "./convert";
import { type Handle, toHandle, WebCLObject } from "./object";

/** One OpenCL driver. */
export class WebCLPlatform extends WebCLObject {
  getInfo(name: number): string {
    return toHandle(this, "WebCLPlatform").query(name);
  }

  /** Throws `DEVICE_NOT_FOUND` if there is none of that type. */
  getDevices(deviceType: number = constants.DEVICE_TYPE_ALL): WebCLDevice[] {
    const platform = toHandle(this, "WebCLPlatform");
    const ids = platform.host.call("devices", platform.id, toUint(deviceType, "deviceType", "INVALID_DEVICE_TYPE"));
    return ids.map((id) => platform.find(id).object as WebCLDevice);
  }

  /** The extensions that all of this platform's devices have. */
  getSupportedExtensions(): string[] {
    const { host, id } = toHandle(this, "WebCLPlatform");
    return host.call("supported_extensions", id);
  }

  /** Enables an extension on all of this platform's devices, for contexts made from now on. */
  enableExtension(extensionName: string): boolean {
    const { host, id } = toHandle(this, "WebCLPlatform");
    return host.call("enable_extension", id, toText(extensionName, "extensionName"));
  }
}

interface DeviceInfo {
  DEVICE_AVAILABLE: boolean;
  DEVICE_COMPILER_AVAILABLE: boolean;
  DEVICE_ENDIAN_LITTLE: boolean;
  DEVICE_ERROR_CORRECTION_SUPPORT: boolean;
  DEVICE_EXTENSIONS: string;
  DEVICE_HOST_UNIFIED_MEMORY: boolean;
  DEVICE_IMAGE_SUPPORT: boolean;
  DEVICE_MAX_WORK_ITEM_SIZES: number[];
  DEVICE_NAME: string;
  DEVICE_OPENCL_C_VERSION: string;
  DEVICE_PLATFORM: WebCLPlatform;
  DEVICE_PROFILE: string;
  DEVICE_VENDOR: string;
  DEVICE_VERSION: string;
  DRIVER_VERSION: string;
}

/** A GPU, a CPU or an accelerator. */
export class WebCLDevice extends WebCLObject {
  getInfo<Name extends number>(name: Name): Answer<Name, DeviceInfo> {
    return toHandle(this, "WebCLDevice").query(name);
  }

  getSupportedExtensions(): string[] {
    const { host, id } = toHandle(this, "WebCLDevice");
    return host.call("supported_extensions", id);
  }

  /** Enables an extension for contexts made from now on. Returns false if the device lacks it. */
  enableExtension(extensionName: string): boolean {
    const { host, id } = toHandle(this, "WebCLDevice");
    return host.call("enable_extension", id, toText(extensionName, "extensionName"));
  }
}

/** @internal Makes the objects for all of a root's platforms and their devices. */
export function discoverPlatforms(root: Handle): void {
  for (const id of root.host.call("platforms")) {
    const platform = root.child("WebCLPlatform", id);
    root.related.push(platform);
    for (const deviceId of root.host.call("devices", id, constants.DEVICE_TYPE_ALL)) {
      const device = platform.child("WebCLDevice", deviceId);
      platform.related.push(device);
      new WebCLDevice(device);
    }
    new WebCLPlatform(platform);
  }
}
