import type { Jobs } from "./worker";

/** A worker that does one job at a time. After a failure its instance may be lost, so the next job gets a new one. */
export class Helper {
  #worker?: Worker;
  #reject?: (error: Error) => void;

  get isBusy(): boolean {
    return this.#reject !== undefined;
  }

  do<Name extends keyof Jobs>(name: Name, ...args: Parameters<Jobs[Name]>): Promise<ReturnType<Jobs[Name]>> {
    const worker = (this.#worker ??= new Worker("/.webcl/playground-worker.js"));
    worker.postMessage([name, ...args]);
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      worker.onerror = () => this.stop("webcl-serve cannot be reached");
      worker.onmessage = ({ data }) => {
        if ("problem" in data) return this.stop(data.problem);
        this.#reject = undefined;
        resolve(data.result);
      };
    });
  }

  /** Ends the worker, and with it its process. The job fails with `why`. */
  stop(why: string): void {
    this.#worker?.terminate();
    this.#reject?.(new Error(why));
    this.#worker = this.#reject = undefined;
  }
}
