/** Plain text, in which only `backticks` mean anything. */
export function Prose({ text }: { text: string }) {
  return text.split('`').map((part, i) => (i % 2 === 1 ? <code key={i}>{part}</code> : part));
}

/** `per_distance` as "Per distance". */
export function titleOf(name: string): string {
  const words = name
    .replaceAll('_', ' ')
    .replace(/\bcolor/, 'colour')
    .replace('center', 'centre');
  return words.charAt(0).toUpperCase() + words.slice(1);
}
