/** What `GPU` needs of a page or a worker: canvases, and the pixels of what it shows. */

import type { Canvas, Page, Pixels } from "../src/gpu/pictures";
import { tagOf } from "../src/webcl/convert";
import { isPicture, isVideo, type Picture, pixelsOf, sizeOf } from "./html/pictures";

const VERTICES =
  "void main() { gl_Position = vec4(corner, 0, 1); place = vec2(1.0 + corner.x, 1.0 - corner.y) / 2.0; }";
const FRAGMENTS = "void main() { gl_FragColor = texture2D(picture, place); }";

const prepared = new WeakSet<WebGLRenderingContext>();

/** Sets up one triangle that covers the canvas with a texture. */
function prepare(gl: WebGLRenderingContext): void {
  const program = gl.createProgram();
  const attach = (kind: number, source: string): void => {
    const shader = gl.createShader(kind) as WebGLShader;
    gl.shaderSource(shader, `precision highp float; varying vec2 place; ${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  };
  attach(gl.VERTEX_SHADER, `attribute vec2 corner; ${VERTICES}`);
  attach(gl.FRAGMENT_SHADER, `uniform sampler2D picture; ${FRAGMENTS}`);
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 3, -1, -1, 3), gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
  prepared.add(gl);
}

export const page: Page = {
  newCanvas: () => globalThis.document?.createElement("canvas") ?? new OffscreenCanvas(1, 1),

  pixelsOf(source: object): Pixels | undefined {
    if (!isPicture(source) && !isVideo(source) && tagOf(source) !== "ImageBitmap") return undefined;
    const picture = source as Picture;
    // As in WebGL, an image has its own size, however it is shown.
    const size =
      "naturalWidth" in picture && picture.naturalWidth > 0
        ? { width: picture.naturalWidth, height: picture.naturalHeight }
        : sizeOf(picture);
    return { ...size, data: pixelsOf(picture, size) };
  },

  // Many programs make a WebGL context for GPU.js, and a canvas never has a second kind.
  drawWithout2D(canvas: Canvas, { data, width, height }: Pixels): void {
    const gl = ((canvas as HTMLCanvasElement).getContext("webgl2") ??
      (canvas as HTMLCanvasElement).getContext("webgl")) as WebGLRenderingContext | null;
    if (!gl) throw new TypeError("the canvas has a context that is neither 2D nor WebGL");
    if (!prepared.has(gl)) prepare(gl);
    gl.viewport(0, 0, width, height);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, data);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  },
};
