// Renders a picture with a kernel in JavaScript: node gpu-picture.mjs [FILE]

import { writeFileSync } from "node:fs";
import { GPU } from "webcl";
import { encodePng } from "./png.mjs";
import { rings } from "./rings.mjs";

const file = process.argv[2] ?? "rings.png";
const render = new GPU().createKernel(rings, { output: [512, 512], graphical: true });
render(0);
writeFileSync(file, encodePng(512, 512, new Uint8Array(render.getPixels())));
console.log(`wrote ${file}, in mode "${render.mode}"`);
