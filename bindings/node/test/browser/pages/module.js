import "./kit.js";

const { buffer, contents } = kit.open();
onmessage = ({ data }) => postMessage(contents(buffer(Uint8Array.of(data))));
