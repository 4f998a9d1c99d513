// Curves and gradients as particles have them, for plots and previews. The core reads each as the
// one channel of an effect, so they get a file's checks.
import { Effect } from './effect.js';
import * as c from './generated/c.js';
import { sampleGradientAt } from './palette.js';
import * as m from './wasm/memory.js';

function withChannel<Result>(value: unknown, work: (channel: number) => Result): Result {
  const emitters = [{ name: 'sample', data: { value } }];
  const effect = Effect.from({ favilla: c.FV_FORMAT_VERSION, emitters });
  try {
    return work(c.fv_effect_find_data(effect.address, 'sample', 'value'));
  } finally {
    effect.dispose();
  }
}

/** The value at each time, of keys such as `[[0, 1], [1, 0, -2, -2]]`. */
export function sampleCurve(keys: unknown, times: ArrayLike<number>): Float32Array {
  return withChannel({ curve: keys }, (channel) =>
    m.scoped(() => {
      const curve = channel + c.fv_channel_def.offsets.number + c.fv_number.offsets.min;
      const numbers = m.putBytes(Float32Array.from(times));
      c.fv_web_sample_curve(curve, numbers, times.length);
      return m.floatsAt(numbers, times.length).slice();
    }),
  );
}

/** Linear red, green, blue and alpha at each time, of keys such as `[[0, "#f80"], [1, "#000"]]`. */
export function sampleGradient(
  keys: unknown,
  times: ArrayLike<number>,
  blend?: c.GradientBlend,
): Float32Array {
  return withChannel({ gradient: keys, blend }, (channel) => {
    const source = channel + c.fv_channel_def.offsets.color + c.fv_color.offsets.min;
    return sampleGradientAt(source + c.fv_color_source.offsets.gradient, times);
  });
}
