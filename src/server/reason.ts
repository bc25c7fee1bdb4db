/** A connection to a name with several addresses fails with an error for each, and no message of its own. */
export const reasonOf = (error: Error): string => (error instanceof AggregateError ? error.errors[0] : error).message;
