import assert from "node:assert/strict";
import { test } from "node:test";
import { WebCL, WebCLBuffer, WebCLImage, WebCLMemoryObject } from "webcl";
import { open, ramp, throws } from "./helpers.mjs";

const { MEM_READ_ONLY, MEM_READ_WRITE, MEM_WRITE_ONLY } = WebCL;

test("createBuffer copies the start of an array, or gives zeros", (t) => {
  const { context, device, contents, buffer } = open(t);
  assert.deepEqual(contents(context.createBuffer(MEM_READ_ONLY, 3, ramp(8).subarray(2))), [2, 3, 4]);
  assert.deepEqual(contents(buffer(new DataView(ramp(8).buffer, 6))), [6, 7]);
  for (let round = 0; round < 8; round++) {
    buffer(new Uint8Array(4096).fill(255)).release();
    assert.ok(contents(buffer(4096)).every((byte) => byte === 0));
  }

  throws("INVALID_VALUE", () => context.createBuffer(MEM_READ_ONLY | MEM_WRITE_ONLY, 4));
  throws("INVALID_BUFFER_SIZE", () => buffer(0));
  throws("INVALID_BUFFER_SIZE", () => buffer(device.getInfo(WebCL.DEVICE_MAX_MEM_ALLOC_SIZE) + 1));
  throws("INVALID_HOST_PTR", () => context.createBuffer(MEM_READ_WRITE, 5, ramp(4)));
  throws("INVALID_HOST_PTR", () => context.createBuffer(MEM_READ_WRITE, 4, [1, 2, 3, 4]), /hostPtr must be a typed array/);
});

test("a number is truncated, and never wrapped", (t) => {
  const { context } = open(t);
  const size = (value) => context.createBuffer(MEM_READ_WRITE, value).getInfo(WebCL.MEM_SIZE);
  assert.deepEqual([4.9, "12", 16n, { valueOf: () => 8 }].map(size), [4, 12, 16, 8]);
  for (const value of [-1, NaN, Infinity, 2 ** 64, 2 ** 52 + 4, undefined, "four", Symbol(), {}, Object.create(null), { valueOf: () => -1 }]) {
    throws("INVALID_BUFFER_SIZE", () => size(value));
  }
  throws("INVALID_VALUE", () => context.createBuffer(2 ** 32 + MEM_READ_WRITE, 4), /memFlags/);
});

test("WebCLMemoryObject.getInfo", (t) => {
  const { context } = open(t);
  const buffer = context.createBuffer(MEM_WRITE_ONLY, 24);
  assert.ok(buffer instanceof WebCLBuffer && buffer instanceof WebCLMemoryObject);
  assert.equal(buffer.getInfo(WebCL.MEM_TYPE), WebCL.MEM_OBJECT_BUFFER);
  assert.equal(buffer.getInfo(WebCL.MEM_FLAGS), MEM_WRITE_ONLY);
  assert.equal(buffer.getInfo(WebCL.MEM_SIZE), 24);
  assert.equal(buffer.getInfo(WebCL.MEM_CONTEXT), context);
  assert.equal(buffer.getInfo(WebCL.MEM_ASSOCIATED_MEMOBJECT), null);
  assert.equal(buffer.getInfo(WebCL.MEM_OFFSET), 0);
  throws("INVALID_VALUE", () => buffer.getInfo(0x1103), /./);
});

test("a sub-buffer shares its parent's memory", (t) => {
  const { context, device, queue, buffer, contents } = open(t);
  const align = device.getInfo(WebCL.DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
  const parent = buffer(2 * align);
  const part = parent.createSubBuffer(MEM_READ_ONLY, align, 4);
  queue.enqueueWriteBuffer(part, true, 0, 4, Uint8Array.of(1, 2, 3, 4));
  assert.deepEqual(contents(parent).slice(align - 1, align + 5), [0, 1, 2, 3, 4, 0]);
  assert.equal(part.getInfo(WebCL.MEM_ASSOCIATED_MEMOBJECT), parent);
  assert.equal(part.getInfo(WebCL.MEM_CONTEXT), context);
  assert.equal(part.getInfo(WebCL.MEM_OFFSET), align);

  throws("INVALID_MEM_OBJECT", () => part.createSubBuffer(MEM_READ_ONLY, 0, 1));
  throws("INVALID_VALUE", () => parent.createSubBuffer(9999, 0, 4));
  throws("INVALID_VALUE", () => context.createBuffer(MEM_READ_ONLY, 8).createSubBuffer(MEM_READ_WRITE, 0, 4));
  throws("INVALID_VALUE", () => parent.createSubBuffer(MEM_READ_WRITE, 0, 0));
  throws("INVALID_VALUE", () => parent.createSubBuffer(MEM_READ_WRITE, align, align + 1));
  throws("MISALIGNED_SUB_BUFFER_OFFSET", () => parent.createSubBuffer(MEM_READ_WRITE, 1, 4));

  parent.release();
  assert.deepEqual(contents(part), [1, 2, 3, 4]);
});

test("createImage follows the row pitch, or gives zeros", (t) => {
  const { context, queue, image } = open(t);
  const pixels = (source) => {
    const bytes = new Uint8Array(8).fill(9);
    queue.enqueueReadImage(source, true, [0, 0], [1, 2], 0, bytes);
    return [...bytes];
  };
  const pitched = context.createImage(MEM_READ_ONLY, { width: 1, height: 2, rowPitch: 8 }, ramp(16));
  assert.deepEqual(pixels(pitched), [0, 1, 2, 3, 8, 9, 10, 11]);
  assert.deepEqual(pixels(image(1, 2)), [0, 0, 0, 0, 0, 0, 0, 0]);
});

test("createImage refuses a bad descriptor", (t) => {
  const { context, device } = open(t);
  const create = (fields, data) => () => context.createImage(MEM_READ_WRITE, { width: 2, height: 2, ...fields }, data);
  throws("INVALID_VALUE", () => context.createImage(9999, { width: 2, height: 2 }));
  throws("INVALID_IMAGE_SIZE", create({ width: 0 }));
  throws("INVALID_IMAGE_SIZE", create({ height: undefined }));
  throws("INVALID_IMAGE_SIZE", create({ width: "2" }), /descriptor\.width/);
  throws("INVALID_IMAGE_SIZE", create({ width: device.getInfo(WebCL.DEVICE_IMAGE2D_MAX_WIDTH) + 1 }));
  throws("INVALID_IMAGE_SIZE", create({ height: device.getInfo(WebCL.DEVICE_IMAGE2D_MAX_HEIGHT) + 1 }));
  throws("INVALID_IMAGE_SIZE", create({ rowPitch: 8 }));
  throws("INVALID_IMAGE_SIZE", create({ rowPitch: 4 }, ramp(16)));
  throws("INVALID_HOST_PTR", create({}, ramp(15)));
  throws("INVALID_HOST_PTR", create({ rowPitch: 12 }, ramp(16)));
  throws("INVALID_IMAGE_FORMAT_DESCRIPTOR", create({ channelOrder: 9999 }));
  throws("INVALID_IMAGE_FORMAT_DESCRIPTOR", create({ channelType: WebCL.RGBA }));
  throws("INVALID_IMAGE_FORMAT_DESCRIPTOR", () => context.createImage(MEM_READ_WRITE, null));
  throws("IMAGE_FORMAT_NOT_SUPPORTED", create({ channelOrder: WebCL.RGBx, channelType: WebCL.UNORM_INT_101010 }));
});

test("WebCLImage.getInfo", (t) => {
  const { context } = open(t);
  const image = context.createImage(MEM_READ_ONLY, { channelType: WebCL.FLOAT, width: 3, height: 5 });
  assert.ok(image instanceof WebCLImage && image instanceof WebCLMemoryObject);
  assert.deepEqual(image.getInfo(), { channelOrder: WebCL.RGBA, channelType: WebCL.FLOAT, width: 3, height: 5, rowPitch: 48 });
  assert.equal(image.getInfo(WebCL.MEM_TYPE), WebCL.MEM_OBJECT_IMAGE2D);
  assert.equal(image.getInfo(WebCL.MEM_CONTEXT), context);
  assert.equal(image.getInfo(WebCL.IMAGE_HEIGHT), 5);
  throws("INVALID_VALUE", () => image.getInfo(9999));
});

test("getSupportedImageFormats lists formats that can be made", (t) => {
  const { context } = open(t);
  const formats = context.getSupportedImageFormats();
  assert.deepEqual(formats, context.getSupportedImageFormats(MEM_READ_WRITE));
  assert.ok(formats.filter((format) => format.channelOrder === WebCL.RGBA).length >= 10);
  for (const format of formats) {
    assert.deepEqual([format.width, format.height, format.rowPitch], [0, 0, 0]);
    assert.equal(context.createImage(MEM_READ_WRITE, { ...format, width: 1, height: 1 }).getInfo().channelType, format.channelType);
  }
  throws("INVALID_VALUE", () => context.getSupportedImageFormats(9999));
});

test("createSampler, and WebCLSampler.getInfo", (t) => {
  const { context } = open(t);
  const sampler = context.createSampler(WebCL.TRUE, WebCL.ADDRESS_REPEAT, WebCL.FILTER_LINEAR);
  assert.equal(sampler.getInfo(WebCL.SAMPLER_CONTEXT), context);
  assert.equal(sampler.getInfo(WebCL.SAMPLER_NORMALIZED_COORDS), true);
  assert.equal(sampler.getInfo(WebCL.SAMPLER_ADDRESSING_MODE), WebCL.ADDRESS_REPEAT);
  assert.equal(sampler.getInfo(WebCL.SAMPLER_FILTER_MODE), WebCL.FILTER_LINEAR);

  throws("INVALID_VALUE", () => sampler.getInfo(0x1150));
  throws("INVALID_VALUE", () => context.createSampler(true, 0x1130, WebCL.FILTER_NEAREST));
  throws("INVALID_VALUE", () => context.createSampler(true, WebCL.ADDRESS_CLAMP, 9999));
  throws("INVALID_VALUE", () => context.createSampler(false, WebCL.ADDRESS_MIRRORED_REPEAT, WebCL.FILTER_NEAREST));
});
