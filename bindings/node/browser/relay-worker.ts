/** The relay's thread: it sends each call that it is posted, and puts what comes back in the mailbox. */

import { CLOSED, Mailbox } from "./mailbox";

/** A longer call goes as its length and then in pieces, so that the server can refuse it before it holds it. */
const PIECE = 256 << 10;

onmessage = ({ data: { url, memory } }: MessageEvent<{ url: string; memory: SharedArrayBuffer }>) => {
  const mailbox = new Mailbox(memory);
  const socket = new WebSocket(url);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => postMessage("open");
  socket.onmessage = ({ data }) => mailbox.write(new Uint8Array(data));
  socket.onclose = () => Atomics.store(mailbox.control, CLOSED, 1);
  onmessage = ({ data: call }: MessageEvent<Uint8Array<ArrayBuffer>>) => {
    if (call.length > PIECE) socket.send(String(call.length));
    for (let start = 0; start < call.length; start += PIECE) socket.send(call.subarray(start, start + PIECE));
  };
};
