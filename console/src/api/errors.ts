import { isObject, type Json, type JsonObject } from './json'

/** A refusal in any of the three envelopes. Status 0 means that no answer came. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly details: JsonObject = {},
  ) {
    super(message)
  }

  /** Whether the command may have happened all the same. */
  get uncertain() {
    return this.status === 0 || this.status >= 500
  }
}

export function refusal(status: number, body: Json): ApiError {
  const envelope = isObject(body) ? body : {}
  const error = isObject(envelope.error) ? envelope.error : { message: envelope.message, details: envelope.data }
  const details = isObject(error.details) ? error.details : {}
  return new ApiError(status, String(error.code ?? status), String(error.message ?? `HTTP ${status}`), details)
}

export const hasStatus = (error: unknown, status: number): error is ApiError =>
  error instanceof ApiError && error.status === status

/** Whether `If-Match` was refused, because someone else changed the resource first. */
export const isClash = (error: unknown) => hasStatus(error, 409) && error.details.etag !== undefined

/** Nothing has changed yet: the resource is reviewed, and a request was opened for the change. */
export class HeldForReview extends Error {
  constructor(
    readonly requestId: string,
    readonly number: string,
  ) {
    super(number)
  }
}
