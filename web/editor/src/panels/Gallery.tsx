// The first page: the user's work in progress, and the library to start from.
import { FolderOpen, Plus, Trash2, Upload } from 'lucide-react';
import { useEffect, useState } from 'react';
import { IconButton } from '../controls/buttons.tsx';
import { Prose, titleOf } from '../controls/Prose.tsx';
import { deleteDraft, listDrafts, type DraftSummary } from '../document/drafts.ts';
import { stemOf } from '../document/paths.ts';
import { galleryEntries, libraryPicture, type GalleryEntry } from '../files/library.ts';
import { chooseFiles, chooseFolder, openNewEffect } from '../files/open.ts';
import { ask, attempt } from '../notices.ts';
import spark from '../spark.svg';
import { Brand } from './TopBar.tsx';

const entries = galleryEntries();
const groups = [...new Set(entries.map(({ group }) => group))];

function Picture({ name }: { name: string | undefined }) {
  const strip = name === undefined ? undefined : libraryPicture(name);
  return (
    <span className="picture">
      {strip ? (
        <img className="strip" src={strip} alt="" loading="lazy" />
      ) : (
        <img src={spark} alt="" />
      )}
    </span>
  );
}

function Drafts() {
  const [drafts, setDrafts] = useState<DraftSummary[]>([]);
  useEffect(() => attempt(listDrafts().then(setDrafts)), []);

  const discard = async ({ id, path, isSaved }: DraftSummary): Promise<void> => {
    const question = {
      title: `Discard ${stemOf(path)}?`,
      text: 'Its latest changes are not saved in any file.',
      answers: ['Discard'],
    };
    if (!isSaved && (await ask(question)) === undefined) return;
    await deleteDraft(id);
    setDrafts(await listDrafts());
  };
  if (drafts.length === 0) return null;
  return (
    <section aria-label="Your work">
      <h2>
        Your work <span className="note">kept in this browser</span>
      </h2>
      <ul className="drafts">
        {drafts.map((draft) => (
          <li key={draft.id}>
            <a href={`#draft/${draft.id}`}>
              <Picture name={draft.origin} />
              <span>
                <strong>{stemOf(draft.path)}</strong>
                <span className="note">
                  {new Date(draft.time).toLocaleString(undefined, {
                    dateStyle: 'medium',
                    timeStyle: 'short',
                  })}
                  {!draft.isSaved && ' · not saved'}
                </span>
              </span>
            </a>
            <IconButton
              icon={Trash2}
              label={`Discard ${stemOf(draft.path)}`}
              onClick={() => attempt(discard(draft))}
            />
          </li>
        ))}
      </ul>
    </section>
  );
}

function Card({ name, summary }: GalleryEntry) {
  return (
    <li>
      <a href={`#library/${name}`} aria-label={titleOf(name)}>
        <Picture name={name} />
        <strong>{titleOf(name)}</strong>
        <p>
          <Prose text={summary} />
        </p>
      </a>
    </li>
  );
}

export function Gallery() {
  const [group, setGroup] = useState<string>();
  return (
    <div className="page">
      <header className="top-bar">
        <div>
          <Brand />
        </div>
      </header>
      <main className="scroll">
        <div className="gallery">
          <header>
            <div>
              <h1>Start from an effect</h1>
              <p>Or drop in your own: a file, a folder or a zip. Nothing leaves your computer.</p>
            </div>
            <button type="button" className="text-button" onClick={() => attempt(chooseFiles())}>
              <Upload /> Open…
            </button>
            <button type="button" className="text-button" onClick={() => attempt(chooseFolder())}>
              <FolderOpen /> Open a folder…
            </button>
            <button type="button" className="text-button primary" onClick={openNewEffect}>
              <Plus /> New effect
            </button>
          </header>
          <Drafts />
          <section aria-label="Library">
            <div className="groups">
              {[undefined, ...groups].map((name) => (
                <button
                  key={name ?? ''}
                  type="button"
                  aria-pressed={name === group}
                  onClick={() => setGroup(name)}
                >
                  {name ?? 'All'}
                </button>
              ))}
            </div>
            <ul className="cards">
              {entries
                .filter((entry) => entry.group === (group ?? entry.group))
                .map((entry) => (
                  <Card key={entry.name} {...entry} />
                ))}
            </ul>
          </section>
        </div>
      </main>
    </div>
  );
}
