// Runs each particle workload in the npm package and in three.quarks, and prints one table.
// With arguments, it measures one: node particles.js favilla|quarks RATE INSTANCES
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { cpuMicroseconds, median } from './timing.js';

/** @typedef {(dt: number) => number} Frame Steps and writes draw data, and gives the live count. */

const DT = 1 / 60;
const WARM_FRAMES = 200;
const SAMPLES = 15;
const SHORTEST_SAMPLE_MICROSECONDS = 50_000;

const WORKLOADS = [
  { title: 'fountain 1k', rate: 500, instances: 1 },
  { title: 'fountain 100k', rate: 50_000, instances: 1 },
  { title: 'crowd', rate: 25, instances: 1000 },
];

/** @param {Frame} frame */
function sample(frame) {
  const start = cpuMicroseconds();
  let [particles, frames, elapsed] = [0, 0, 0];
  for (let run = 1; elapsed < SHORTEST_SAMPLE_MICROSECONDS; run *= 2) {
    for (let i = 0; i < run; i++, frames++) {
      particles += frame(DT);
    }
    elapsed = cpuMicroseconds() - start;
  }
  return { nanoseconds: (1000 * elapsed) / particles, live: particles / frames };
}

/** @type {(library: string, rate: number, instances: number) => Promise<number[]>} */
async function measure(library, rate, instances) {
  const { makeFountains } = await (library === 'favilla'
    ? import('./favilla-particles.js')
    : import('./quarks-particles.js'));
  const places = Array.from({ length: instances }, (_, i) => ({ x: i % 32, y: 0, z: i >> 5 }));
  const frame = await makeFountains(rate, places);
  for (let i = 0; i < WARM_FRAMES; i++) {
    frame(DT);
  }
  const samples = Array.from({ length: SAMPLES }, () => sample(frame));
  return [median(samples.map((s) => s.nanoseconds)), median(samples.map((s) => s.live))];
}

/** @param {string[]} cells */
function printRow(...cells) {
  console.log(cells.map((cell, i) => (i === 0 ? cell.padEnd(14) : cell.padStart(13))).join(''));
}

function printTable() {
  console.log(`\n${'Under Node.js'.padEnd(20)}${'ns per live particle'.padEnd(39)}live particles`);
  printRow('workload', 'Favilla', 'three.quarks', 'ratio', 'Favilla', 'three.quarks');
  for (const { title, rate, instances } of WORKLOADS) {
    const [ours, theirs] = ['favilla', 'quarks'].map((library) => {
      const command = [fileURLToPath(import.meta.url), library, `${rate}`, `${instances}`];
      const lines = execFileSync(process.execPath, command, { encoding: 'utf8' })
        .trim()
        .split('\n');
      return lines[lines.length - 1].split(' ').map(Number);
    });
    const times = [
      ours[0].toFixed(1),
      theirs[0].toFixed(0),
      `${(theirs[0] / ours[0]).toFixed(1)}x`,
    ];
    printRow(title, ...times, ours[1].toFixed(0), theirs[1].toFixed(0));
  }
}

if (process.argv.length > 2) {
  const [library, rate, instances] = process.argv.slice(2);
  console.log((await measure(library, Number(rate), Number(instances))).join(' '));
} else {
  printTable();
}
