// The address says what is open, so that reloading, Back and links to library effects all work.
import { isDraft, resumeDraft } from './document/drafts.ts';
import { useStore, type Work } from './document/store.ts';
import { openFromLibrary } from './files/library.ts';
import { attempt, showProblem } from './notices.ts';
import { useView } from './view.ts';

function addressOf(work: Work | undefined): string {
  if (!work) return '';
  return isDraft(work) ? `#draft/${work.id}` : `#library/${work.origin ?? ''}`;
}

export function showGallery(): void {
  location.hash = '';
}

async function openAddress(): Promise<void> {
  const [kind, name = ''] = location.hash.split('/');
  if (kind === '#library') {
    await openFromLibrary(name);
  } else if (kind !== '#draft' || !(await resumeDraft(name))) {
    if (kind === '#draft') showProblem('That work is not kept in this browser.');
    useStore.setState({ work: undefined });
  }
}

export async function followAddress(): Promise<void> {
  useStore.subscribe(({ work }, { work: before }) => {
    const address = addressOf(work);
    if (address === location.hash || !work) return;
    if (before?.saved === work.saved) history.replaceState(null, '', address);
    else history.pushState(null, '', address);
  });
  addEventListener('hashchange', () => attempt(openAddress()));

  const viewBeforeReload = useView.getState();
  await openAddress();
  useView.setState(viewBeforeReload);
}
