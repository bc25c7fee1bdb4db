/** Stands for the id of an order from game code. It is never stale, and no client is told its outcome. */
export const ORDER_ID = -1;

/** Request ids are unsigned 32-bit and wrap to 0. */
export const nextRequestId = (id: number): number => (id + 1) >>> 0;

/** Whether `id` comes after `other`, across the wrap too. */
export const isNewer = (id: number, other: number): boolean => ((id - other) | 0) > 0;
