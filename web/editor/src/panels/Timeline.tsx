// A ruler to scrub along, and a track for each emitter that plots how many particles it has.
import { memo, type KeyboardEvent, type PointerEvent } from 'react';
import { arrowOf, startDrag } from '../controls/drag.ts';
import { formatNumber, ticks } from '../controls/numbers.ts';
import { useWidth } from '../controls/useWidth.ts';
import { namesIn } from '../document/project.ts';
import { useProject } from '../document/store.ts';
import { FRAME_SECONDS, lengthOf, seek, stepFrames, useTransport } from '../preview/transport.ts';
import { useSelection } from '../selection.ts';
import { hiddenEmitters, select, useView } from '../view.ts';
import { trackColor } from './Outline.tsx';

const PIXELS_PER_TICK = 60;

function scrub(press: PointerEvent): void {
  const { left, width } = press.currentTarget.getBoundingClientRect();
  const seekTo = (x: number): void =>
    seek(((x - left) / width) * lengthOf(useTransport.getState()));
  seekTo(press.clientX);
  startDrag(press, { move: (right) => seekTo(press.clientX + right) });
}

function nudge(event: KeyboardEvent): void {
  const [right = 0] = arrowOf(event) ?? [];
  if (right !== 0) stepFrames(right);
}

function Ruler() {
  const [ref, width] = useWidth();
  const frame = useTransport((transport) => transport.frame);
  const length = useTransport(lengthOf);
  const seconds = length * FRAME_SECONDS;
  return (
    <div
      ref={ref}
      className="ruler"
      role="slider"
      tabIndex={0}
      aria-label="Playhead"
      aria-valuemax={length}
      aria-valuenow={frame}
      aria-valuetext={`${(frame * FRAME_SECONDS).toFixed(2)} s`}
      onPointerDown={scrub}
      onKeyDown={nudge}
    >
      {ticks(
        { min: 0, max: seconds * (1 - 24 / Math.max(width, 25)) },
        width / PIXELS_PER_TICK,
      ).map((time) => (
        <span key={time} className="tick" style={{ left: `${(100 * time) / seconds}%` }}>
          {formatNumber(time)}
        </span>
      ))}
      <span className="playhead" style={{ left: `${(100 * Math.min(frame, length)) / length}%` }} />
    </div>
  );
}

interface PlotProps {
  counts: readonly number[];
  /** The timeline's length in frames. */
  span: number;
  color: string;
}

const Plot = memo(function Plot({ counts, span, color }: PlotProps) {
  const peak = Math.max(1, ...counts);
  const outline = counts.map((count, i) => `L${i} ${1 - count / peak}`).join('');
  return (
    <svg viewBox={`0 0 ${span} 1`} preserveAspectRatio="none" style={{ color }} aria-hidden>
      <path d={`M0 1${outline}V1Z`} />
    </svg>
  );
});

export function Timeline() {
  const names = namesIn(useProject().effect, 'emitters');
  const selected = useSelection().place[1];
  const muted = useView((view) => view.muted);
  const soloed = useView((view) => view.soloed);
  const hidden = hiddenEmitters(names, { muted, soloed });
  const { tracks } = useTransport((transport) => transport.survey);
  const span = useTransport(lengthOf);
  return (
    <div className="timeline">
      <div className="track head">
        <span className="label">
          Emitter <span>most alive</span>
        </span>
        <Ruler />
      </div>
      <div className="scroll">
        {names.map((name, index) => {
          const counts = tracks.find(({ emitter }) => emitter === name)?.counts ?? [];
          return (
            <div
              key={name}
              className={hidden.includes(name) ? 'track hidden' : 'track'}
              data-selected={index === selected}
            >
              <button
                type="button"
                className="label"
                tabIndex={-1}
                onClick={() => select(['emitters', index])}
              >
                <span>{name}</span>
                <span>{counts.length > 0 && Math.max(...counts).toLocaleString('en')}</span>
              </button>
              <div className="plot" onPointerDown={scrub}>
                <Plot counts={counts} span={span} color={trackColor(index)} />
              </div>
            </div>
          );
        })}
      </div>
    </div>
  );
}
