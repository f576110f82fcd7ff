/** The picture that kernels are given. */

/** A larger one is scaled down to this on its longer side. */
const LONGEST_SIDE = 1024;

function blank(width: number, height: number): OffscreenCanvasRenderingContext2D {
  return new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
}

export async function readPicture(file: Blob): Promise<ImageData> {
  const bitmap = await createImageBitmap(file);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale)];
  const context = blank(width, height);
  context.drawImage(bitmap, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

/** Hills at sunset. */
export function paintPicture(): ImageData {
  const [width, height] = [640, 480];
  const context = blank(width, height);
  const sky = context.createRadialGradient(420, 230, 40, 420, 230, 480);
  ["#fff2b8", "#ffab5e", "#e2607a", "#6b4aa5", "#27327a"].forEach((colour, index) => sky.addColorStop(index / 4, colour));
  context.fillStyle = sky;
  context.fillRect(0, 0, width, height);
  context.fillStyle = "#fff";
  context.arc(420, 215, 46, 0, 2 * Math.PI);
  context.fill();

  ["#a05a96", "#5a55a0", "#2f7590", "#1f8f62", "#124a38"].forEach((colour, layer) => {
    context.beginPath();
    context.moveTo(0, height);
    for (let x = 0; x <= width; x += 4) {
      const swell = 26 * Math.sin(x / (70 + 18 * layer) + 2.1 * layer) + (9 - 2 * layer) * Math.sin(x / 19 + layer);
      context.lineTo(x, 255 + 46 * layer + swell);
    }
    context.lineTo(width, height);
    context.fillStyle = colour;
    context.fill();
  });
  return context.getImageData(0, 0, width, height);
}
