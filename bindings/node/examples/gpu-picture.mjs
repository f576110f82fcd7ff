// Renders a picture with a kernel in JavaScript: node gpu-picture.mjs [FILE]

import { writeFileSync } from "node:fs";
import { PNG } from "pngjs";
import { GPU } from "webcl";
import { rings } from "./rings.mjs";

const file = process.argv[2] ?? "rings.png";
const render = new GPU().createKernel(rings, { output: [512, 512], graphical: true });
render(0);
const picture = new PNG({ width: 512, height: 512 });
picture.data.set(render.getPixels());
writeFileSync(file, PNG.sync.write(picture));
console.log(`wrote ${file}, in mode "${render.mode}"`);
