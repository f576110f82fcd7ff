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
];
