import { Device } from "./device/device";
import type { Lifetime } from "./texture";

/** What the kernels of one `GPU` share until it is destroyed. The device is opened on first use. */
export class Session implements Lifetime {
  ended = false;
  private opened: Device | undefined;

  get device(): Device {
    return (this.opened ??= new Device());
  }

  forget(user: symbol): void {
    this.opened?.forget(user);
  }

  end(): void {
    this.ended = true;
    this.opened?.close();
    this.opened = undefined;
  }
}
