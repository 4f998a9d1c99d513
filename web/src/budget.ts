import * as c from './generated/c.js';
import * as m from './wasm/memory.js';
import type { World } from './world.js';

/** Keeps a world's particles within what a frame can afford, by leaving out births. */
export type Budget = Omit<c.Budget, 'cookie'>;

/** What some instances cost. */
export interface Cost extends Omit<c.Cost, 'effect' | 'lost'> {
  /** Births that were left out, by cause. */
  lost: Record<c.Loss, number>;
}

export interface EffectCost extends Cost {
  /** The effect's. */
  path: string | null;
}

/** @internal */
export function toCost({ instances, idle, asleep, alive, bytes, seconds, lost }: c.Cost): Cost {
  const causes = Object.entries(c.fv_loss).map(([cause, index]) => [cause, Number(lost[index])]);
  return {
    instances,
    idle,
    asleep,
    alive,
    bytes,
    seconds,
    lost: Object.fromEntries(causes) as Cost['lost'],
  };
}

/** @internal */
export function readEffectCosts(world: World): EffectCost[] {
  const most = world.stats.instances;
  return m.scoped(() => {
    const costs = m.temporary(most * c.fv_cost.size);
    const count = c.fv_world_get_effect_costs(world.address, costs, most);
    return m
      .getStructs(c.fv_cost, costs, count)
      .map((cost) => ({ ...toCost(cost), path: c.fv_effect_path(cost.effect) }));
  });
}
