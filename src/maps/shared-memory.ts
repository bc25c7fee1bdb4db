// A level's arrays are in shared memory, so that handing a blueprint to a worker thread copies nothing.

export const sharedCells = (length: number): Uint8Array => new Uint8Array(new SharedArrayBuffer(length));

export const sharedHeights = (length: number): Int16Array =>
  new Int16Array(new SharedArrayBuffer(length * Int16Array.BYTES_PER_ELEMENT));
