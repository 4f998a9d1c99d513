// A graph whose keys and slopes are dragged. It holds one curve, or the two ends of a range.
import { Plus, Spline, Trash2 } from 'lucide-react';
import { useState, type KeyboardEvent, type MouseEvent, type PointerEvent } from 'react';
import { numberConversions, type Curve, type CurveKey } from '../document/values.ts';
import { IconButton } from './buttons.tsx';
import {
  curvePath,
  curveShapes,
  frameOf,
  roomOf,
  scaledCurve,
  slopeAt,
  smoothed,
  withSlopes,
  type Frame,
  type Point,
  type Side,
} from './curves.ts';
import { arrowOf, startDrag } from './drag.ts';
import { NumberInput } from './inputs.tsx';
import { anyNumber, clamp, formatNumber, roundFor, ticks, type Limits } from './numbers.ts';
import { useWidth } from './useWidth.ts';

const HEIGHT = 168;
const MARGIN = { left: 36, right: 14, top: 14, bottom: 24 };
const HANDLE_PIXELS = 34;

const span = ({ min, max }: Limits): number => max - min;

/** Turns times and values into pixels, and back. */
function scalesOf({ times, values }: Frame, width: number) {
  const perTime = (width - MARGIN.left - MARGIN.right) / span(times);
  const perValue = (HEIGHT - MARGIN.top - MARGIN.bottom) / span(values);
  return {
    perTime,
    perValue,
    toPixels: ([time, value]: Point | CurveKey): Point => [
      MARGIN.left + (time - times.min) * perTime,
      MARGIN.top + (values.max - value) * perValue,
    ],
    fromPixels: ([x, y]: Point): Point => [
      times.min + (x - MARGIN.left) / perTime,
      values.max - (y - MARGIN.top) / perValue,
    ],
  };
}

export function CurveThumbnail({
  curves,
  limits = anyNumber,
}: {
  curves: readonly Curve[];
  limits?: Limits;
}) {
  const frame = frameOf(curves, limits);
  const toPixels = ([time, value]: Point): Point => [
    (100 * (time - frame.times.min)) / span(frame.times),
    3 + (14 * (frame.values.max - value)) / span(frame.values),
  ];
  return (
    <svg className="curve-thumbnail" viewBox="0 0 100 20" preserveAspectRatio="none" aria-hidden>
      {curves.map((curve, i) => (
        <path key={i} className={`curve end-${i}`} d={curvePath(curve, frame, toPixels)} />
      ))}
    </svg>
  );
}

function Grid({ frame, width }: { frame: Frame; width: number }) {
  const { toPixels } = scalesOf(frame, width);
  const [right, bottom] = toPixels([frame.times.max, frame.values.min]);
  return (
    <g className="grid">
      {ticks(frame.values, 5).map((value) => (
        <g key={value} transform={`translate(0 ${toPixels([0, value])[1]})`}>
          <line x1={MARGIN.left} x2={right} />
          <text x={MARGIN.left - 8} dy="0.35em" textAnchor="end">
            {formatNumber(value)}
          </text>
        </g>
      ))}
      {ticks(frame.times, 5).map((time) => (
        <g key={time} transform={`translate(${toPixels([time, 0])[0]} 0)`}>
          <line y1={MARGIN.top} y2={bottom} />
          <text y={bottom + 16} textAnchor="middle">
            {formatNumber(time)}
          </text>
        </g>
      ))}
    </g>
  );
}

interface CurveEditorProps {
  label: string;
  curves: readonly Curve[];
  limits: Limits;
  /** What the curves run over. */
  axis: string;
  onChange: (curves: Curve[]) => void;
}

export function CurveEditor({ label, curves, limits, axis, onChange }: CurveEditorProps) {
  const [ref, width] = useWidth();
  const [chosen, setChosen] = useState({ end: 0, index: 0 });
  // The axes hold still under a drag.
  const [heldFrame, setHeldFrame] = useState<Frame>();
  const frame = heldFrame ?? frameOf(curves, limits);
  const { toPixels, fromPixels, perTime, perValue } = scalesOf(frame, width);

  const end = Math.min(chosen.end, curves.length - 1);
  const curve = curves[end] ?? [];
  const index = Math.min(chosen.index, curve.length - 1);
  const key = curve[index] ?? [0, 0];
  const isSmooth = key.length > 2;

  const setCurve = (changed: Curve): void => onChange(curves.with(end, changed));
  const setKey = (changed: CurveKey): void => setCurve(curve.with(index, changed));
  const snapped = ([time, value]: Point, room: Limits): Point => [
    clamp(roundFor(time, 3 / perTime), room),
    clamp(roundFor(value, 1 / perValue), limits),
  ];
  const drag = (
    press: PointerEvent,
    move: (right: number, down: number, event: globalThis.PointerEvent) => void,
  ): void => {
    setHeldFrame(frame);
    startDrag(press, {
      move,
      end: () => setHeldFrame(undefined),
    });
  };

  const dragKey = (press: PointerEvent, ofEnd: number, at: number): void => {
    const keys = curves[ofEnd] ?? [];
    const [time = 0, value = 0, ...slopes] = keys[at] ?? [];
    setChosen({ end: ofEnd, index: at });
    drag(press, (right, down, { shiftKey }) => {
      const [newTime, newValue] = snapped(
        [time + right / perTime, value - down / perValue],
        roomOf(keys, at, frame.times),
      );
      const isLevel = Math.abs(right) > Math.abs(down);
      const moved: CurveKey = [
        shiftKey && !isLevel ? time : newTime,
        shiftKey && isLevel ? value : newValue,
        ...slopes,
      ];
      onChange(curves.with(ofEnd, keys.with(at, moved)));
    });
  };

  /** From the key to the handle of one of its slopes, in pixels. */
  const handleOf = (side: Side): Point => {
    const angle = Math.atan2(slopeAt(curve, index, side) * perValue, perTime);
    const length = side === 'in' ? -HANDLE_PIXELS : HANDLE_PIXELS;
    return [length * Math.cos(angle), -length * Math.sin(angle)];
  };
  const dragSlope = (press: PointerEvent, side: Side): void => {
    const [x, y] = handleOf(side);
    const [slopeIn, slopeOut] = [slopeAt(curve, index, 'in'), slopeAt(curve, index, 'out')];
    drag(press, (right, down, { altKey }) => {
      const run = side === 'in' ? Math.min(x + right, -2) : Math.max(x + right, 2);
      const slope = -(y + down) / perValue / (run / perTime);
      const isBroken = altKey || slopeIn !== slopeOut;
      setKey(
        withSlopes(
          key,
          isBroken && side === 'out' ? slopeIn : slope,
          isBroken && side === 'in' ? slopeOut : slope,
        ),
      );
    });
  };

  const addKey = (point: Point): void => {
    const added = snapped(point, frame.times);
    const at = curve.findLastIndex(([time]) => time <= added[0]) + 1;
    const keys = curve.toSpliced(at, 0, added);
    setCurve(curve.some((other) => other.length > 2) ? smoothed(keys, at) : keys);
    setChosen({ end, index: at });
  };
  const addKeyAtPointer = (event: MouseEvent): void => {
    if (event.target !== event.currentTarget) return;
    const box = event.currentTarget.getBoundingClientRect();
    addKey(fromPixels([event.clientX - box.left, event.clientY - box.top]));
  };
  const addKeyBesideChosen = (): void => {
    const [time, value] = curve[index + 1] ?? curve[index - 1] ?? [1, key[1]];
    addKey([(key[0] + time) / 2, (key[1] + value) / 2]);
  };
  const removeKey = (): void => {
    if (curve.length > 1) setCurve(curve.toSpliced(index, 1));
  };
  const handleKeyboard = (event: KeyboardEvent): void => {
    const arrow = arrowOf(event);
    const [time, value, ...slopes] = key;
    if (arrow) {
      const wanted: Point = [
        time + (arrow[0] * span(frame.times)) / 100,
        value + (arrow[1] * span(frame.values)) / 100,
      ];
      const [newTime, newValue] = snapped(wanted, roomOf(curve, index, frame.times));
      setKey([arrow[0] ? newTime : time, arrow[1] ? newValue : value, ...slopes]);
    } else if (event.key === 'Delete' || event.key === 'Backspace') {
      removeKey();
    } else {
      return;
    }
    event.preventDefault();
  };

  const peak = Number(numberConversions.toConstant({ curve })) || 1;
  const sides = (['in', 'out'] as const).filter(
    (side) => isSmooth && index !== (side === 'in' ? 0 : curve.length - 1),
  );
  return (
    <div className="keys-editor" role="group" aria-label={`${label} curve`}>
      <div ref={ref} className="graph">
        <svg width={width} height={HEIGHT} onDoubleClick={addKeyAtPointer}>
          <title>Double-click to add a key</title>
          <Grid frame={frame} width={width} />
          <text className="axis" x={width - MARGIN.right} y={10} textAnchor="end">
            over {axis}
          </text>
          {curves.length > 1 && (
            <path
              className="band"
              d={curves
                .map((keys) => `${curvePath(keys, frame, toPixels)}V0H${MARGIN.left}Z`)
                .join('')}
            />
          )}
          {curves.map((keys, i) => (
            <path key={i} className={`curve end-${i}`} d={curvePath(keys, frame, toPixels)} />
          ))}
          {sides.map((side) => {
            const [x, y] = handleOf(side);
            return (
              <g key={side} className="slope" transform={`translate(${toPixels(key).join(' ')})`}>
                <line x2={x} y2={y} />
                <circle
                  cx={x}
                  cy={y}
                  r={3}
                  aria-label={`Slope ${side}`}
                  onPointerDown={(press) => dragSlope(press, side)}
                />
              </g>
            );
          })}
          {curves.map((keys, ofEnd) =>
            keys.map((point, at) => (
              <g
                key={`${ofEnd} ${at}`}
                className={`key end-${ofEnd}`}
                transform={`translate(${toPixels(point).join(' ')})`}
                role="button"
                tabIndex={0}
                aria-label={`${curves.length > 1 ? (ofEnd ? 'Max key' : 'Min key') : 'Key'} ${at + 1}`}
                aria-pressed={ofEnd === end && at === index}
                onFocus={() => {
                  setChosen({ end: ofEnd, index: at });
                }}
                onPointerDown={(press) => dragKey(press, ofEnd, at)}
                onKeyDown={handleKeyboard}
              >
                <circle className="reach" r={9} />
                <circle r={4} />
              </g>
            )),
          )}
        </svg>
      </div>
      <div className="tools">
        <NumberInput
          label="Key time"
          prefix="t"
          value={key[0]}
          onChange={(time) =>
            setKey([clamp(time, roomOf(curve, index, anyNumber)), key[1], ...key.slice(2)])
          }
        />
        <NumberInput
          label="Key value"
          prefix="v"
          value={key[1]}
          limits={limits}
          onChange={(value) => setKey([key[0], value, ...key.slice(2)])}
        />
        <IconButton
          icon={Spline}
          label="Smooth key"
          isOn={isSmooth}
          onClick={() =>
            setCurve(isSmooth ? curve.with(index, [key[0], key[1]]) : smoothed(curve, index))
          }
        />
        <IconButton icon={Plus} label="Add key" onClick={addKeyBesideChosen} />
        <IconButton
          icon={Trash2}
          label="Remove key"
          disabled={curve.length < 2}
          onClick={removeKey}
        />
      </div>
      <div className="tools shapes">
        {Object.entries(curveShapes).map(([name, shape]) => (
          <button
            key={name}
            type="button"
            aria-label={name}
            title={name}
            onClick={() => setCurve(scaledCurve(shape, peak, limits))}
          >
            <CurveThumbnail curves={[shape]} />
          </button>
        ))}
      </div>
    </div>
  );
}
