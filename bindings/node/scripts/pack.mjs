// `npm pack` runs this before and after it makes the tarball, which gets the licences and names the one kind of
// machine that its binaries are for. Were `os` and `cpu` always there, npm would refuse a checkout on any other.

import { copyFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";

const isBefore = process.argv[2] === "before";

const missing = ["dist/index.js", "webcl.node", "webcl-host"].find((file) => !existsSync(file));
if (missing) {
  console.error(`there is no ${missing} to pack: run npm run build`);
  process.exit(1);
}

for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  if (isBefore) copyFileSync(`../../${licence}`, licence);
  else rmSync(licence);
}

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
manifest.os = isBefore ? [process.platform] : undefined;
manifest.cpu = isBefore ? [process.arch] : undefined;
// A running program may read the file at any moment.
writeFileSync("package.json.new", `${JSON.stringify(manifest, null, 2)}\n`);
renameSync("package.json.new", "package.json");
