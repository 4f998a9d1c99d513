// Numbers as people read, type and drag them.

export interface Limits {
  min: number;
  max: number;
}

export const anyNumber: Limits = { min: -1e9, max: 1e9 };

export function clamp(value: number, { min, max }: Limits): number {
  return Math.min(Math.max(value, min), max);
}

export function formatNumber(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(5)));
}

/** Takes a decimal comma too, unless it could as well mark thousands. Throws if it cannot tell. */
export function parseNumber(typed: string): number {
  const text = typed.trim().replace('\u2212', '-');
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text)) {
    throw new Error(
      `${text} could be ${text.replace(',', '')} or ${text.replace(',', '.')}. Type one of those.`,
    );
  }
  const plain = text.replace(',', '.');
  if (!/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?$/i.test(plain))
    throw new Error(`"${typed}" is not a number.`);
  return Number(plain);
}

export function powerOfTenBelow(value: number): number {
  return Number(`1e${Math.floor(Math.log10(value))}`);
}

/** To the decimal place of `step`, so that a drag leaves short numbers in the file. */
export function roundFor(value: number, step: number): number {
  const places = clamp(-Math.floor(Math.log10(step)), { min: 0, max: 12 });
  return Number(value.toFixed(places)) + 0;
}

/** The least of 1, 2 or 5 times a power of ten that is no less than `wanted`. */
export function niceStep(wanted: number): number {
  const power = powerOfTenBelow(wanted);
  return power * ([1, 2, 5].find((factor) => factor * power >= wanted) ?? 10);
}

/** Round numbers between the limits, no more than about `count` of them. */
export function ticks({ min, max }: Limits, count: number): number[] {
  const step = niceStep((max - min) / Math.max(count, 1));
  const first = Math.ceil(min / step - 1e-9);
  const length = Math.floor(max / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, i) => roundFor((first + i) * step, step));
}
