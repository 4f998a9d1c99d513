// The preview, and the tools that stage it.
import {
  Cone,
  Crosshair,
  Eraser,
  Focus,
  Grid3x3,
  Move3d,
  Orbit,
  Rotate3d,
  Sparkles,
} from 'lucide-react';
import { useEffect, useRef, type PointerEvent } from 'react';
import { IconButton } from '../controls/buttons.tsx';
import { startDrag } from '../controls/drag.ts';
import { Select } from '../controls/inputs.tsx';
import { nameOf } from '../document/paths.ts';
import { messageOf } from '../document/project.ts';
import { useProject } from '../document/store.ts';
import { chooseModel, useOwnModel } from '../files/own-model.ts';
import { attempt } from '../notices.ts';
import { Preview } from '../preview/preview.ts';
import { ammunitionOf, chosenAmmunition } from '../preview/shooting.ts';
import { useReport } from '../preview/transport.ts';
import { chooseTool, restage, useView } from '../view.ts';
import { Cost } from './Transport.tsx';

const tools = [
  ['orbit', Orbit, 'Orbit', 'Q'],
  ['move', Move3d, 'Move the effect', 'W'],
  ['turn', Rotate3d, 'Turn the effect', 'E'],
  ['shoot', Crosshair, 'Shoot at the model', 'R'],
] as const;

const motions = [
  ['still', 'None'],
  ['circle', 'Circle'],
  ['eight', 'Figure of eight'],
  ['shuttle', 'To and fro'],
  ['swing', 'Swing'],
] as const;

const backdrops = { Night: '#0d0f14', Grey: '#5c5f66', Daylight: '#9dbcdc', White: '#f2f2f2' };

function StagingTools() {
  const motion = useView((view) => view.staging?.motion ?? 'still');
  const prop = useView((view) => view.staging?.prop ?? 'none');
  const own = useOwnModel(({ model }) => model?.path);
  const ownOption = own === undefined ? [] : [['own', nameOf(own)] as const];
  return (
    <div className="tools">
      <label>
        Path
        <Select
          label="Path"
          value={motion}
          options={motions}
          onChange={(chosen) => restage({ motion: chosen, camera: undefined })}
        />
      </label>
      <label>
        Model
        <Select
          label="Model"
          value={prop}
          options={[
            ['none', 'None'],
            ['range', 'Floor and wall'],
            ['mannequin', 'Mannequin'],
            ...ownOption,
            ['file', 'From a file…'],
          ]}
          onChange={(chosen) =>
            chosen === 'file' ? attempt(chooseModel()) : restage({ prop: chosen })
          }
        />
      </label>
    </div>
  );
}

function StyleTools() {
  const backdrop = useView((view) => view.backdrop);
  const hasGrid = useView((view) => view.hasGrid);
  const hasShape = useView((view) => view.hasShape);
  const hasBloom = useView((view) => view.hasBloom);
  return (
    <div className="tools">
      {Object.entries(backdrops).map(([name, color]) => (
        <button
          key={name}
          type="button"
          className="backdrop"
          style={{ background: color }}
          title={`${name} backdrop`}
          aria-pressed={color === backdrop}
          onClick={() => useView.setState({ backdrop: color })}
        />
      ))}
      <input
        type="color"
        className="backdrop"
        title="Any backdrop"
        value={backdrop}
        onChange={(event) => useView.setState({ backdrop: event.target.value })}
      />
      <span className="rule" />
      <IconButton
        icon={Cone}
        label="Show the emitter's shape"
        isOn={hasShape}
        onClick={() => useView.setState({ hasShape: !hasShape })}
      />
      <IconButton
        icon={Grid3x3}
        label="Grid"
        isOn={hasGrid}
        onClick={() => useView.setState({ hasGrid: !hasGrid })}
      />
      <IconButton
        icon={Sparkles}
        label="Bloom and tone map"
        isOn={hasBloom}
        onClick={() => useView.setState({ hasBloom: !hasBloom })}
      />
      <IconButton
        icon={Focus}
        label="Frame the effect"
        shortcut="F"
        onClick={() => restage({ camera: undefined })}
      />
    </div>
  );
}

function ShootingTools({ onWipe }: { onWipe: () => void }) {
  const { effect } = useProject();
  const wanted = useView((view) => view.ammunition);
  return (
    <div className="hint shooting">
      Click the model to fire
      <Select
        label="What to fire"
        value={chosenAmmunition(effect, wanted)}
        options={ammunitionOf(effect)}
        onChange={(ammunition) => useView.setState({ ammunition })}
      />
      <IconButton icon={Eraser} label="Wipe the shots" onClick={onWipe} />
    </div>
  );
}

export function Viewport() {
  const canvas = useRef<HTMLCanvasElement>(null);
  const preview = useRef<Preview>(null);
  const tool = useView((view) => view.tool);
  const compared = useView((view) => view.compared.palettes);
  const outage = useReport((report) => report.outage);

  useEffect(() => {
    try {
      const made = (preview.current = canvas.current && new Preview(canvas.current));
      return () => made?.dispose();
    } catch (error) {
      useReport.setState({ outage: `The preview needs WebGL 2. ${messageOf(error)}` });
    }
  }, []);

  // A drag still turns the view.
  const shoot = (press: PointerEvent): void => {
    if (tool === 'shoot')
      startDrag(press, {
        end: (hasMoved) => hasMoved || preview.current?.shoot(press.nativeEvent),
      });
  };
  return (
    <section className="panel viewport" aria-label="Viewport">
      <header className="panel-head">
        <div className="tools">
          {tools.map(([name, icon, label, shortcut]) => (
            <IconButton
              key={name}
              icon={icon}
              label={label}
              shortcut={shortcut}
              isOn={name === tool}
              onClick={() => chooseTool(name)}
            />
          ))}
          <span className="rule" />
        </div>
        <StagingTools />
        <StyleTools />
      </header>
      <div className="stage">
        <canvas
          ref={canvas}
          role="img"
          aria-label="Preview"
          aria-busy
          tabIndex={0}
          data-tool={tool}
          onPointerDown={shoot}
        />
        <Cost />
        {tool === 'shoot' && <ShootingTools onWipe={() => preview.current?.wipe()} />}
        {compared.length > 0 && <p className="hint">{['Its own', ...compared].join('  ·  ')}</p>}
        {outage !== undefined && (
          <p className="empty" role="status">
            {outage}
          </p>
        )}
      </div>
    </section>
  );
}
