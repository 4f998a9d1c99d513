// Knows when the pointer or a key is being held down, so that all it does can be undone at once.

let presses = 0;
let isHeld = false;

function press(): void {
  presses++;
  isHeld = true;
}

addEventListener('pointerdown', press, true);
addEventListener(
  'keydown',
  (event) => {
    if (!event.repeat && event.key.startsWith('Arrow')) press();
  },
  true,
);
addEventListener('pointerup', () => (isHeld = false), true);
addEventListener('keyup', (event) => (isHeld &&= !event.key.startsWith('Arrow')), true);

/** The same number for as long as one press lasts, or undefined if there is none. */
export function heldInput(): number | undefined {
  return isHeld ? presses : undefined;
}
