/** Goes on with a value at once if it is there, so that what needs no waiting keeps its place in the order of events. */
export const andThen = <Value, Result>(
  value: Value | Promise<Value>,
  next: (value: Value) => Result,
): Result | Promise<Result> => (value instanceof Promise ? value.then(next) : next(value));
