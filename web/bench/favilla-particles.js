import { DrawList, Effect, init, World } from 'favilla';

/**
 * @param {number} rate
 * @param {import('favilla').Vec3[]} places
 * @returns {Promise<import('./particles.js').Frame>}
 */
export async function makeFountains(rate, places) {
  await init();
  const fountain = await Effect.load(new URL('../../bench/fountain.json', import.meta.url));
  fountain.set('emitters[0].spawn.rate', rate);
  const [world, list] = [new World(), new DrawList()];
  places.forEach((position) => world.play(fountain, { position }));
  return (dt) => {
    world.step(dt);
    return list.fill(world).particleCount;
  };
}
