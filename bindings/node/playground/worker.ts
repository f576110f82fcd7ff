/** Does the playground's work off the page's thread, so that typing never waits and an endless kernel can be stopped. */

import { connect } from "../browser/backend";
import { startRelay } from "../browser/relay";
import { Host } from "../src/webcl/host";
import { openWebCL } from "../src/webcl/root";
import { run } from "./run";

startRelay();

let checker: Host | undefined;
const webcl = openWebCL(connect, {});
const ignore = (): void => {};

const jobs = {
  explain: (source: string) => (checker ??= new Host(connect({}, ignore, ignore))).call("explain", source),
  run: (source: string, picture: ImageData) => run(webcl, source, picture),
};

export type Jobs = typeof jobs;

onmessage = ({ data: [name, source, picture] }: MessageEvent<[keyof Jobs, string, ImageData]>) => {
  try {
    postMessage({ result: jobs[name](source, picture) });
  } catch (error) {
    postMessage({ problem: (error as Error).message });
  }
};
