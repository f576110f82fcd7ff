// A worker that declares names which the script defines or uses.

var webcl;
const URL = "own";
function Map() {}
function loadKernel() {
  return URL;
}

importScripts("kit.js");
onmessage = ({ data }) => {
  const { buffer, contents } = kit.open();
  postMessage([contents(buffer(Uint8Array.of(data))), loadKernel(webcl, Map), location.search]);
};
