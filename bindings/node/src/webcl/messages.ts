// Made from host/src/protocol. After a change there: WEBCL_BLESS=1 cargo test -p webcl-host typescript

/** The number of an object. The caller makes an empty event by choosing a new one below zero. */
export type Id = number;
/** The caller's number for a callback. */
export type Ticket = number;

/**
 * A `WebCLException`.
 */
export type Failure = {
/**
 * The specification's name for it, such as `INVALID_VALUE`.
 */
name: string,
/**
 * What caused it.
 */
message: string,
/**
 * Whether the instance is lost, so that every later call fails in the same way.
 */
lost: boolean, };

/**
 * The news that a ticket's callback is due, or never will be.
 */
export type Notice = { ticket: number,
/**
 * False if the request was refused, or the object has been released.
 */
due: boolean,
/**
 * What the work ended in, if it failed.
 */
failure?: Failure, };

/**
 * The answer to a query.
 */
export type Info = "nothing" | { "flag": boolean } | { "number": number } | { "text": string } | { "sizes": [number, number, number] } | { "object": number } | { "objects": Array<number> };

/**
 * The events that a command waits for, and the empty one that it fills in.
 */
export type Events = { waitList: Array<number>, event?: number, };

/**
 * Where a box starts, as `[byte, row, slice]`. A pitch of zero means no gaps.
 */
export type Rect = { origin: [number, number, number], rowPitch: number, slicePitch: number, };

/**
 * A part of a memory object, and where it lies in a host array.
 */
export type Region = { "span": { buffer: number, offset: number, bytes: number, } } | { "rect": { buffer: number, device: Rect, host: Rect, size: [number, number, number], } } | { "image": { image: number, origin: [number, number], size: [number, number], pitch: number, } };

/**
 * The part of an array that a transfer touches: a box, in rows with gaps between them.
 */
export type Rows = {
/**
 * The offset of the first row.
 */
start: number,
/**
 * Bytes in a row, rows in a slice, and slices.
 */
size: [number, number, number],
/**
 * The bytes from one row to the next.
 */
rowPitch: number,
/**
 * The bytes from one slice to the next.
 */
slicePitch: number, };

/**
 * The work-items of a launch.
 */
export type NdRange = { dimensions: number, offset?: Array<number>, global: Array<number>, local?: Array<number>, };

/**
 * The format and size of an image.
 */
export type ImageDescriptor = { channelOrder: number, channelType: number, width: number, height: number, rowPitch: number, };

/**
 * A kernel's parameter, as its author declared it.
 */
export type ArgInfo = { name: string, typeName: string, addressQualifier: string, accessQualifier: string, };

/**
 * The outcome of a program's latest validation.
 */
export type Validation = { status: number, errors?: string, warnings?: string, info?: string, source?: string, };

/**
 * What an editor shows of a source.
 */
export type Explanation = { remarks: Array<Remark>,
/**
 * The safe source, unless the program is rejected.
 */
source?: string, };

/**
 * A diagnostic, or what became of an access's check.
 */
export type Remark = { kind: RemarkKind, message: string,
/**
 * A line and a column, from 1, in characters.
 */
start: [number, number], end: [number, number], };

/**
 * What a remark is.
 */
export type RemarkKind = "error" | "warning" | "proven" | "provenAtLaunch" | "checked";

/**
 * Something that went wrong in a kernel: a stray access if it has one, or else a spent loop budget.
 */
export type Fault = { message: string, line: number, column: number, access?: StrayAccess, };

/**
 * An access outside its object, in bytes.
 */
export type StrayAccess = { object?: string, offset: number, width: number, size: number, workItem: [number, number, number], };

/** Each request, with its arguments and its reply. */
export interface Messages {
  /** `getInfo`, of any object. */
  info(object: Id, name: number): Info;
  /** `release`, of any object. */
  release(object: Id): null;
  /** `releaseAll`, of the root or a context. Gives the objects that went. */
  release_all(object: Id): Array<Id>;
  /** Lets go of an object without releasing it, since other objects may still use it. */
  forget(object: Id): null;
  /** Says whether the next requests come from a callback, where none may block. */
  set_in_callback(inside: boolean): null;
  /** Whether an event or a queue waits behind a user event that is not set. */
  is_held(object: Id): boolean;
  /** `getPlatforms`. Empty where there is no driver. */
  platforms(): Array<Id>;
  /** `getDevices`. */
  devices(platform: Id, kind: number): Array<Id>;
  /** `getSupportedExtensions`, of the root, a platform or a device. */
  supported_extensions(object: Id): Array<string>;
  /** `enableExtension`, of the root, a platform or a device. */
  enable_extension(object: Id, name: string): boolean;
  /** Whether an extension was enabled when a context was made. */
  has_extension(context: Id, name: string): boolean;
  /** `createContext`, for a type of device of the root or of a platform. */
  create_context_of_type(owner: Id, kind: number): Id;
  /** `createContext`, for these devices. */
  create_context_for(devices: Array<Id>): Id;
  /** `createBuffer`, from the array if there is one. */
  create_buffer(context: Id, flags: number, size: number): Id;
  /** `createSubBuffer`. */
  create_sub_buffer(buffer: Id, flags: number, origin: number, size: number): Id;
  /** `createImage`, from the array if there is one. */
  create_image(context: Id, flags: number, descriptor: ImageDescriptor): Id;
  /** An image's `getInfo` without a name. */
  image_descriptor(image: Id): ImageDescriptor;
  /** `getSupportedImageFormats`. */
  image_formats(context: Id, flags: number): Array<ImageDescriptor>;
  /** `createSampler`. */
  create_sampler(context: Id, normalized: boolean, addressing: number, filter: number): Id;
  /** `createProgram`. */
  create_program(context: Id, source: string): Id;
  /** `build`. It blocks unless there is a ticket. */
  build(program: Id, devices: Array<Id> | null, options: string, ticket: Ticket | null): null;
  /** `getBuildInfo`. */
  build_info(program: Id, device: Id, name: number): Info;
  /** `validate`, of `WEBCL_validation_info`. It blocks unless there is a ticket. */
  validate(program: Id, devices: Array<Id> | null, options: string, ticket: Ticket | null): null;
  /** All that `WEBCL_validation_info` tells of a program. */
  validation(program: Id): Validation;
  /** Checks a source for an editor, with no extension and for no device. It loads no driver. */
  explain(source: string): Explanation;
  /** `createKernel`. */
  create_kernel(program: Id, name: string): Id;
  /** `createKernelsInProgram`. */
  create_kernels(program: Id): Array<Id>;
  /** `getWorkGroupInfo`. */
  work_group_info(kernel: Id, device: Id | null, name: number): Info;
  /** `getArgInfo`. */
  arg_info(kernel: Id, index: number): ArgInfo;
  /** `setArg`, to a buffer, an image or a sampler. */
  set_arg_object(kernel: Id, index: number, object: Id): null;
  /** `setArg`, to the array: a scalar, a vector, or the size of local memory. */
  set_arg_value(kernel: Id, index: number): null;
  /** `createUserEvent`. */
  create_user_event(context: Id): Id;
  /** `getProfilingInfo`. */
  profiling_info(event: Id, name: number): number;
  /** `setCallback`. */
  set_callback(event: Id, status: number, ticket: Ticket): null;
  /** `setStatus`. */
  set_status(event: Id, status: number): null;
  /** `waitForEvents`. It blocks unless there is a ticket. */
  wait_for_events(events: Array<Id>, ticket: Ticket | null): null;
  /** `createCommandQueue`. */
  create_queue(context: Id, device: Id | null, properties: number): Id;
  /** `enqueueCopyBuffer`. */
  copy_buffer(queue: Id, from: Id, to: Id, from_offset: number, to_offset: number, bytes: number, events: Events): null;
  /** `enqueueCopyBufferRect`. */
  copy_buffer_rect(queue: Id, from: Id, to: Id, from_rect: Rect, to_rect: Rect, size: [number, number, number], events: Events): null;
  /** `enqueueCopyImage`. */
  copy_image(queue: Id, from: Id, to: Id, from_origin: [number, number], to_origin: [number, number], size: [number, number], events: Events): null;
  /** `enqueueCopyImageToBuffer`. */
  copy_image_to_buffer(queue: Id, from: Id, to: Id, origin: [number, number], size: [number, number], offset: number, events: Events): null;
  /** `enqueueCopyBufferToImage`. */
  copy_buffer_to_image(queue: Id, from: Id, to: Id, offset: number, origin: [number, number], size: [number, number], events: Events): null;
  /** Any write from the array, which is not needed after the reply. */
  write(queue: Id, region: Region, events: Events, blocking: boolean): null;
  /** Any blocking read into the array. Gives the part of it that was written. */
  read(queue: Id, region: Region, events: Events): Rows;
  /** Starts a read into memory of the shim's, and gives its number. The array is only measured. */
  start_read(queue: Id, region: Region, events: Events): Id;
  /** The reads that have ended and are not collected, oldest first. */
  ended_reads(): Array<Id>;
  /** Waits for a read to end. This is allowed even in a callback. */
  wait_for_read(read: Id): null;
  /** Copies what a read got to the array, and forgets the read. Gives the part that was written: none if the read failed or the array is too short. */
  collect_read(read: Id): Rows | null;
  /** `enqueueNDRangeKernel`. */
  launch(queue: Id, kernel: Id, range: NdRange, events: Events): null;
  /** `enqueueMarker`. */
  marker(queue: Id, event: Id): null;
  /** `enqueueBarrier`. */
  barrier(queue: Id): null;
  /** `enqueueWaitForEvents`. */
  enqueue_wait(queue: Id, events: Array<Id>): null;
  /** `finish`. It blocks unless there is a ticket. */
  finish(queue: Id, ticket: Ticket | null): null;
  /** `flush`. */
  flush(queue: Id): null;
  /** What went wrong in the launches that have ended since the last call, oldest first. */
  take_faults(queue: Id): Array<Fault>;
}
