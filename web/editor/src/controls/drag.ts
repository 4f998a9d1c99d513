import type { PointerEvent as ReactPointerEvent } from 'react';

/** A click wobbles by less than this. */
const SLACK_PIXELS = 3;

export interface Drag {
  /** `right` and `down` are pixels from where the press began. */
  move?: (right: number, down: number, event: PointerEvent) => void;
  end?: (hasMoved: boolean) => void;
}

/** Follows a press of the main button wherever it goes, until it is let go. */
export function startDrag(press: ReactPointerEvent, { move, end }: Drag): void {
  if (press.button !== 0) return;
  const stop = new AbortController();
  const options = { signal: stop.signal };
  let hasMoved = false;
  const follow = (event: PointerEvent): void => {
    const [right, down] = [event.clientX - press.clientX, event.clientY - press.clientY];
    hasMoved ||= Math.hypot(right, down) > SLACK_PIXELS;
    if (hasMoved) move?.(right, down, event);
  };
  const finish = (): void => {
    stop.abort();
    end?.(hasMoved);
  };
  addEventListener('pointermove', follow, options);
  addEventListener('pointerup', finish, options);
  addEventListener('pointercancel', finish, options);
}

/** Which way an arrow key points, as right and up, ten times as far with Shift. */
export function arrowOf({
  key,
  shiftKey,
}: {
  key: string;
  shiftKey: boolean;
}): [number, number] | undefined {
  const length = shiftKey ? 10 : 1;
  const right = Number(key === 'ArrowRight') - Number(key === 'ArrowLeft');
  const up = Number(key === 'ArrowUp') - Number(key === 'ArrowDown');
  return right || up ? [right * length, up * length] : undefined;
}
