import { type ErrorCode, FavillaError } from '../error.js';
import * as c from '../generated/c.js';
import { errorAddress } from './memory.js';

/** The fv_error at that address. */
export function errorAt(address: number): FavillaError {
  const { status, message } = c.fv_error.read(address);
  return new FavillaError(status.replace('error_', '') as ErrorCode, message);
}

/** Throws the error of a call that returned false or NULL. */
export function succeeded(result: number): number {
  if (result === 0) {
    throw errorAt(errorAddress());
  }
  return result;
}

/** For a hook: puts one of our errors in the fv_error at that address, and throws any other. */
export function report(error: unknown, address: number): void {
  if (!(error instanceof FavillaError)) {
    throw error;
  }
  c.fv_web_fail(address, `error_${error.code}`, error.message);
}
