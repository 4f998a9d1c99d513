// The buttons that play the preview, and what it costs.
import { Dices, Pause, Play, Repeat, SkipBack, StepBack, StepForward } from 'lucide-react';
import { IconButton } from '../controls/buttons.tsx';
import { NumberInput, Select } from '../controls/inputs.tsx';
import { clamp, roundFor } from '../controls/numbers.ts';
import {
  FRAME_SECONDS,
  lengthOf,
  MOST_PARTICLES,
  seek,
  stepFrames,
  togglePlaying,
  useReport,
  useTransport,
} from '../preview/transport.ts';

const SPEEDS = ['0.1', '0.25', '0.5', '1', '2'].map((speed) => [speed, `${speed}×`] as const);
const LENGTHS = { min: 0.1, max: 120 };

function Clock() {
  const frame = useTransport((transport) => transport.frame);
  const length = useTransport(lengthOf);
  const framesIn = (seconds: number): number => Math.round(seconds / FRAME_SECONDS);
  return (
    <div className="clock">
      <NumberInput
        label="Current time"
        unit="s"
        value={roundFor(frame * FRAME_SECONDS, 0.01)}
        onChange={(time) => seek(framesIn(time))}
      />
      /
      <NumberInput
        label="Length"
        unit="s"
        value={roundFor(length * FRAME_SECONDS, 0.01)}
        onChange={(time) => useTransport.setState({ ownLength: framesIn(clamp(time, LENGTHS)) })}
      />
    </div>
  );
}

export function Cost() {
  const { particles, decals, stepMs, drawMs } = useReport();
  return (
    <dl className="cost">
      <div>
        <dt>Particles</dt>
        <dd aria-label="Particles">
          {particles.toLocaleString('en')}
          {particles > 0.99 * MOST_PARTICLES && ', the most shown'}
        </dd>
      </div>
      {decals > 0 && (
        <div>
          <dt>Decals</dt>
          <dd aria-label="Decals">{decals.toLocaleString('en')}</dd>
        </div>
      )}
      <div title="The CPU's time to simulate one frame">
        <dt>Step</dt>
        <dd>{stepMs?.toFixed(2) ?? '–'} ms</dd>
      </div>
      <div title="The CPU's time to issue the scene's draws">
        <dt>Draw</dt>
        <dd>{drawMs?.toFixed(2) ?? '–'} ms</dd>
      </div>
    </dl>
  );
}

export function Transport() {
  const isPlaying = useTransport((transport) => transport.isPlaying);
  const repeats = useTransport((transport) => transport.repeats);
  const speed = useTransport((transport) => transport.speed);
  const seed = useTransport((transport) => transport.seed);
  return (
    <div className="transport" role="group" aria-label="Playback">
      <IconButton
        icon={SkipBack}
        label="Restart"
        shortcut="Home"
        onClick={() => useTransport.setState({ frame: 0 })}
      />
      <IconButton
        icon={StepBack}
        label="Previous frame"
        shortcut=","
        onClick={() => stepFrames(-1)}
      />
      <IconButton
        className="play"
        icon={isPlaying ? Pause : Play}
        label={isPlaying ? 'Pause' : 'Play'}
        shortcut="Space"
        onClick={togglePlaying}
      />
      <IconButton
        icon={StepForward}
        label="Next frame"
        shortcut="."
        onClick={() => stepFrames(1)}
      />
      <IconButton
        icon={Repeat}
        label="Repeat"
        isOn={repeats}
        onClick={() => useTransport.setState({ repeats: !repeats })}
      />
      <Clock />
      <Select
        label="Speed"
        value={String(speed)}
        options={SPEEDS}
        onChange={(chosen) => useTransport.setState({ speed: Number(chosen) })}
      />
      <IconButton
        icon={Dices}
        label={`Another seed than ${seed}`}
        onClick={() => useTransport.setState({ seed: seed + 1 })}
      />
    </div>
  );
}
