import { existsSync, readFileSync, writeFileSync } from 'node:fs';

/**
 * A file that keeps its date does not make the build run again.
 * @param {string} path
 * @param {string} text
 */
export function writeIfChanged(path, text) {
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) {
    writeFileSync(path, text);
  }
}
