/** What kind of failure it was. These are the C library's `fv_status`. */
export type ErrorCode = 'invalid' | 'limit' | 'not_found' | 'memory' | 'file' | 'graphics';

/** Where a failure is. Each part is also in the message. */
export interface ErrorPlace {
  /** The file that it is in. */
  file?: string;
  /** The field that it is in, such as `emitters[0].start.lifetime`. */
  path?: string;
  /** In a shader, or in text that is not JSON. Both count from 1. */
  line?: number;
  column?: number;
}

/** What every call throws when it fails. The message names the file, the place and the cause. */
export class FavillaError extends Error implements ErrorPlace {
  override readonly name = 'FavillaError';
  readonly code: ErrorCode;
  readonly file?: string;
  readonly path?: string;
  readonly line?: number;
  readonly column?: number;
  /** The message without its file and place. */
  readonly reason: string;

  constructor(code: ErrorCode, reason: string, place: ErrorPlace = {}) {
    const location = [place.file, place.line, place.column].filter((part) => part !== undefined);
    super([location.join(':'), place.path, reason].filter(Boolean).join(': '));
    this.code = code;
    this.reason = reason;
    this.file = place.file;
    this.path = place.path;
    this.line = place.line;
    this.column = place.column;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

// The core words a place in one of these two ways. A user's own key may hold spaces.
const AT_LINE = /^(.+?):(\d+): (.*)$/s;
const IN_FIELD = /^([^\s:.[]+(?:[.[].*?)?): (.*)$/s;

/** Runs a call of the core that reads `file`, and parts the place in its error from the cause. */
export function locating<Result>(file: string | undefined, call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    throw error instanceof FavillaError ? inField(error, file) : error;
  }
}

function inField({ code, message }: FavillaError, file: string | undefined): FavillaError {
  const isInFile = file !== undefined && message.startsWith(`${file}: `);
  const rest = isInFile ? message.slice(`${file}: `.length) : message;
  const match = IN_FIELD.exec(rest);
  return new FavillaError(code, match?.[2] ?? rest, { file, path: match?.[1] });
}

/** The same for an error in a shader, which may be in any file that it includes. */
export function atLine(error: FavillaError): FavillaError {
  const match = AT_LINE.exec(error.message);
  if (!match) {
    return error;
  }
  return new FavillaError(error.code, match[3], { file: match[1], line: Number(match[2]) });
}
