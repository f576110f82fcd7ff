/**
 * An assertion of the suite that we fail on purpose. docs/conformance.md gives the reasons.
 *
 * @typedef {object} Deviation
 * @property {string} page the page's path below `conformance/`
 * @property {string} assertion a part of the message with which the assertion fails
 * @property {boolean} [strictOnly] whether it passes in relaxed mode
 */

/** @type {Deviation[]} */
export const deviations = [
  // These enable an extension after making their context.
  {
    page: "bindingTesting/programAndKernel/cl_kernel_setArg.html",
    assertion: "build threw exception : WEBCL_EXTENSION_NOT_ENABLED",
  },
  {
    page: "extension/KHR_fp64/bindingTesting/cl_program_build.html",
    assertion: "webCLProgramAfterEnablingExtension.build(deviceFP64); should be undefined. Threw exception WEBCL_EXTENSION_NOT_ENABLED",
  },
  {
    page: "extension/KHR_fp64/functionalityTesting/buildingInExtnKHR_fp64.html",
    assertion: "build threw exception : WEBCL_EXTENSION_NOT_ENABLED",
  },
  {
    page: "extension/KHR_fp16/bindingTesting/cl_program_build.html",
    assertion: "webCLProgramAfterEnablingExtension.build([deviceFP16]); should be undefined. Threw exception WEBCL_EXTENSION_NOT_ENABLED",
  },
  {
    page: "extension/KHR_fp16/functionalityTesting/buildingInExtnKHR_fp16.html",
    assertion: "build threw exception : WEBCL_EXTENSION_NOT_ENABLED",
  },

  // This reads the bits of a half as a float. It is reached only with --enable KHR_fp16.
  {
    page: "extension/KHR_fp16/functionalityTesting/buildingInExtnKHR_fp16.html",
    assertion: "sending a half value to kernel and reading it back",
  },

  // This wants a long refused in the form that the specification prescribes. It is reached only
  // with --enable KHR_fp64, or on a device without doubles, and so is the next.
  {
    page: "bindingTesting/programAndKernel/cl_kernel_setArg.html",
    assertion: "setArg(6, new Uint32Array([4294967295, 4294967295])); should throw INVALID_ARG_VALUE. Was undefined",
  },

  // This gets both the type and the length wrong, and wants the exception for the length.
  {
    page: "bindingTesting/programAndKernel/cl_kernel_setArg.html",
    assertion: "new Int32Array([10, 90, 89])); should throw INVALID_ARG_SIZE. Threw INVALID_ARG_VALUE",
    strictOnly: true,
  },

  // This wants a kernel without parameters refused.
  {
    page: "bindingTesting/programAndKernel/cl_program_build.html",
    assertion: "webCLProgramEmptyKernel.build(webCLDevice); should throw BUILD_PROGRAM_FAILURE. Was undefined",
  },

  // These make two mistakes in one call, and want the exception for the other. Each occurs twice.
  ...[
    ["bindingTesting/queues/cl_commandQueue_enqueueCopyImage.html", "[100, 100]); should throw MEM_COPY_OVERLAP. Threw INVALID_VALUE"],
    ["functionalityTesting/release/releaseAll.html", "webCLSampler); should throw INVALID_SAMPLER. Threw INVALID_KERNEL"],
    ["functionalityTesting/release/releaseAll.html", "hostRowPitch, hostPtr); should throw INVALID_MEM_OBJECT. Threw INVALID_COMMAND_QUEUE"],
    ["functionalityTesting/release/releaseAll.html", "numberBytes, hostPtr); should throw INVALID_MEM_OBJECT. Threw INVALID_COMMAND_QUEUE"],
  ].flatMap(([page, assertion]) => Array.from({ length: 2 }, () => ({ page, assertion, strictOnly: true }))),

  // The rest run only in a browser. These make another mistake than the one whose exception they want.
  ...[
    ["enqueueReadImage_with_HTMLCanvasElement", "regionInvalid, canvas, [releasedEvent]); should throw INVALID_EVENT_WAIT_LIST"],
    ["enqueueReadImage_with_HTMLCanvasElement", "regionInvalid, canvas, [webCLUserEvent]); should throw EXEC_STATUS_ERROR"],
    ["enqueueWriteBufferRect_with_imageData", "imgDataInvalid); should throw INVALID_HOST_PTR. Threw INVALID_VALUE"],
    ["enqueueWriteBuffer_with_HTMLCanvasElement", "[webCLUserEvent]) should throw INVALID_CONTEXT. Threw EXEC_STATUS_ERROR"],
    ["enqueueWriteBuffer_with_imageData", "bufferOffset, canvas) should throw INVALID_HOST_PTR. Threw INVALID_VALUE"],
  ].map(([name, assertion]) => ({ page: `extension/WEBCL_html_image/cl_commandQueue_${name}.html`, assertion, strictOnly: true })),

  // These end by asking the browser for an ImageData that no machine could hold, and trip over its exception.
  ...["HTMLCanvasElement", "imageData"].flatMap((source) =>
    ["undefined", "TypeError", "successfullyParsed should be true"].map((assertion) => ({
      page: `extension/WEBCL_html_image/cl_context_createBuffer_with_${source}.html`,
      assertion,
    }))),

  // This writes a video to an image that was not made from it.
  ...["Threw exception INVALID_MEM_OBJECT", "Threw exception INVALID_MEM_OBJECT", "waitForEvents threw exception"].map((assertion) => ({
    page: "extension/WEBCL_html_video/cl_commandQueue_enqueueWriteImage_with_HTMLVideoElement.html",
    assertion,
  })),
];
