// V8 compiles a module's own constants into its code, but reads imported ones afresh at every use. So the files
// with the hottest loops copy these, and those of steps.ts, into constants of their own.

/** A node is an offset into `Nodes.fields`; these are added to it. */
export const X = 0;
export const Z = 1;
export const SURFACE = 2;
/** Of the best way found from the start. */
export const COST = 3;
/** A lower bound on the cost to the target. */
export const ESTIMATE = 4;
export const PARENT = 5;
/** The search's own bits. */
export const STATE = 6;
export const SLOT = 7;
export const FIELDS = 8;

/** No node has this offset. */
export const NONE = 0;
export const UNREACHED = 2 ** 30 - 1;
