export function cpuMicroseconds() {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** @param {number[]} values */
export function median(values) {
  return values.sort((a, b) => a - b)[Math.floor(values.length / 2)];
}
