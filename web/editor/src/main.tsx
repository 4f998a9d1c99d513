import '@fontsource-variable/inter';
import { init } from 'favilla';
import { createRoot } from 'react-dom/client';
import { App } from './App.tsx';
import { keepDrafts } from './document/drafts.ts';
import { messageOf } from './document/project.ts';
import { recallOwnModel } from './files/own-model.ts';
import { followAddress } from './navigation.ts';
import { attempt, showProblem } from './notices.ts';
import { listenForShortcuts } from './shortcuts.ts';
import './styles/index.css';

const root = createRoot(document.getElementById('root') ?? document.body, {
  onUncaughtError: giveUp,
});

function giveUp(error: unknown): void {
  console.error(error);
  root.render(
    <div className="empty" role="alert">
      <p>The editor cannot go on: {messageOf(error)}</p>
      <a className="text-button" href="">
        Back to the gallery, which has your work
      </a>
    </div>,
  );
}

try {
  await init();
  keepDrafts();
  listenForShortcuts();
  attempt(recallOwnModel());
  await followAddress().catch((error: unknown) => showProblem(messageOf(error)));
  root.render(<App />);
} catch (error) {
  giveUp(error);
}
