/** The relay's thread: it sends each call that it is posted, and puts what comes back in the mailbox. */

import { CLOSED, Mailbox } from "./mailbox";

onmessage = ({ data: { url, memory } }: MessageEvent<{ url: string; memory: SharedArrayBuffer }>) => {
  const mailbox = new Mailbox(memory);
  const socket = new WebSocket(url);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => postMessage("open");
  socket.onmessage = ({ data }) => mailbox.write(new Uint8Array(data));
  socket.onclose = () => Atomics.store(mailbox.control, CLOSED, 1);
  onmessage = ({ data }) => socket.send(data);
};
