/** One `GPU`'s WebCL context, and the programs built in it. */

import { LRUCache } from "lru-cache";
import {
  WebCL,
  type WebCLCommandQueue,
  type WebCLContext,
  type WebCLDevice,
  WebCLException,
  type WebCLKernel,
  type WebCLProgram,
} from "../../webcl";
import { ENTRY_POINT } from "../emit";
import { BrokenInstallation, DeviceUnavailable } from "../errors";
import { Memory } from "./memory";

const MAX_PROGRAMS = 64;
/** A CPU's driver builds a kernel again for each shape of group, so there are few: this long, along one axis. */
const GROUP_SIZE = 64;
/** An axis shorter than this would be mostly padding. */
const NARROW = 16;
/** A pipeline waits this often, so that the driver's list of pending commands stays short. */
const MAX_PENDING_LAUNCHES = 64;
/** For a device that shares the host's memory, to which moving a result is only a copy. */
const SHARED_MEMORY_BUDGET = 128 * 2 ** 20;

interface Choice {
  readonly device: WebCLDevice;
  readonly hasDoubles: boolean;
}

let root: WebCL;
let choice: Choice | DeviceUnavailable | undefined;

/** To be called first, with a WebCL of our own, so that enabling doubles changes nothing for the program's `webcl`. */
export function runOn(webcl: WebCL): void {
  root = webcl;
}

/** The first GPU, or else the first device of any kind. */
export function chooseDevice(): Choice | DeviceUnavailable {
  if (choice) return choice;
  try {
    const devices = root
      .getPlatforms()
      .flatMap(devicesOf)
      .filter((each) => each.getInfo(WebCL.DEVICE_AVAILABLE) && each.getInfo(WebCL.DEVICE_COMPILER_AVAILABLE));
    const device = devices.find((each) => each.getInfo(WebCL.DEVICE_TYPE) & WebCL.DEVICE_TYPE_GPU) ?? devices.at(0);
    choice = device
      ? { device, hasDoubles: device.enableExtension("KHR_fp64") }
      : new DeviceUnavailable("there is no OpenCL device");
  } catch (error) {
    if (!(error instanceof WebCLException)) throw error;
    const Kind = error.name === "WEBCL_IMPLEMENTATION_FAILURE" ? BrokenInstallation : DeviceUnavailable;
    choice = new Kind(`there is no OpenCL device: ${error.message}`);
  }
  return choice;
}

function devicesOf(platform: { getDevices(): WebCLDevice[] }): WebCLDevice[] {
  try {
    return platform.getDevices();
  } catch (error) {
    if (error instanceof WebCLException && error.name === "DEVICE_NOT_FOUND") return [];
    throw error;
  }
}

export interface Launchable {
  readonly kernel: WebCLKernel;
  /** The most work-items in a group. */
  readonly limit: number;
}

interface Built {
  readonly program: WebCLProgram;
  /** A failure is kept too, so that each call does not pay for it again. */
  readonly outcome: Launchable | WebCLException;
  /** Tokens of the kernels that have run this program. */
  readonly users: Set<symbol>;
}

export class Device {
  readonly hasDoubles: boolean;
  readonly memory: Memory;
  readonly queue: WebCLCommandQueue;
  private readonly context: WebCLContext;
  private pendingLaunches = 0;
  private readonly programs = new LRUCache<string, Built>({
    max: MAX_PROGRAMS,
    memoMethod: (source) => this.build(source),
    dispose: ({ program, outcome }) => {
      if (!(outcome instanceof WebCLException)) outcome.kernel.release();
      program.release();
    },
  });

  constructor() {
    const chosen = chooseDevice();
    if (chosen instanceof DeviceUnavailable) throw chosen;
    const { device, hasDoubles } = chosen;
    this.hasDoubles = hasDoubles;
    this.context = root.createContext(device);
    this.queue = this.context.createCommandQueue();
    const quarter = device.getInfo(WebCL.DEVICE_GLOBAL_MEM_SIZE) / 4;
    const isShared = device.getInfo(WebCL.DEVICE_HOST_UNIFIED_MEMORY);
    this.memory = new Memory(this.context, this.queue, isShared ? Math.min(quarter, SHARED_MEMORY_BUDGET) : quarter);
  }

  kernel(source: string, user: symbol): Launchable {
    const { outcome, users } = this.programs.memo(source);
    users.add(user);
    if (outcome instanceof WebCLException) throw outcome;
    return outcome;
  }

  private build(source: string): Built {
    const program = this.context.createProgram(source);
    try {
      program.build();
      const kernel = program.createKernel(ENTRY_POINT);
      return {
        program,
        outcome: { kernel, limit: kernel.getWorkGroupInfo(null, WebCL.KERNEL_WORK_GROUP_SIZE) },
        users: new Set(),
      };
    } catch (error) {
      if (!(error instanceof WebCLException)) throw error;
      return { program, outcome: error, users: new Set() };
    }
  }

  /** Releases the programs that only `user` has run. */
  forget(user: symbol): void {
    for (const [source, { users }] of [...this.programs]) {
      if (users.delete(user) && users.size === 0) this.programs.delete(source);
    }
  }

  launch({ kernel, limit }: Launchable, size: readonly number[]): void {
    const along = Math.max(
      size.findIndex((length) => length >= NARROW),
      0,
    );
    const group = size.map((_, axis) => (axis === along ? Math.min(GROUP_SIZE, limit) : 1));
    const padded = size.map((length, axis) => Math.ceil(length / group[axis]) * group[axis]);
    this.queue.enqueueNDRangeKernel(kernel, size.length, null, padded, group);
    if (++this.pendingLaunches % MAX_PENDING_LAUNCHES === 0) this.queue.finish();
    else this.queue.flush();
  }

  close(): void {
    this.memory.close();
    this.context.releaseAll();
  }
}
