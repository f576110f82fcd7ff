/** Timers that need not keep a process alive. In a page, where nothing does, they are plain ones. */

export interface Timer {
  ref?(): unknown;
  unref?(): unknown;
}

// Taken now, since a program may replace the global.
const { setTimeout } = globalThis;

export function startTimer(callback: () => void, milliseconds: number): Timer {
  const timer = setTimeout(callback, milliseconds) as Timer;
  timer.unref?.();
  return timer;
}
