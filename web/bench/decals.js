// Measures one library on a decal workload, and prints what bench/decals/main.c does.
//
//   node decals.js favilla|three decals|fronts|prepare FILE
import * as favilla from './favilla-decals.js';
import * as three from './three-decals.js';
import { cpuMicroseconds, median } from './timing.js';
import { readWorkload } from './workload.js';

const BATCHES = 25;
const WARM_BATCHES = 4;
const PREPARE_ROUNDS = 5;

const [name, mode, path] = process.argv.slice(2);
const library = name === 'favilla' ? favilla : three;
const workload = readWorkload(path);

function measureDecals() {
  const cut = library.makeCutter(workload, mode === 'fronts');
  const batchSize = Math.floor(workload.shots.length / BATCHES);
  const times = [];
  let triangles = 0;
  for (let batch = 0; batch < BATCHES; batch++) {
    const start = cpuMicroseconds();
    for (let i = batch * batchSize; i < (batch + 1) * batchSize; i++) {
      triangles += cut(workload.shots[i]);
    }
    times.push((cpuMicroseconds() - start) / batchSize);
  }
  return [median(times.slice(WARM_BATCHES)), triangles / (BATCHES * batchSize)];
}

function measurePrepare() {
  const times = Array.from({ length: PREPARE_ROUNDS }, () => {
    // three-mesh-bvh reorders the indices.
    const geometry = workload.geometry.clone();
    const start = cpuMicroseconds();
    library.prepare({ ...workload, geometry });
    return (cpuMicroseconds() - start) / 1000;
  });
  return [median(times), (workload.geometry.index?.count ?? 0) / 3];
}

console.log((mode === 'prepare' ? measurePrepare() : measureDecals()).join(' '));
