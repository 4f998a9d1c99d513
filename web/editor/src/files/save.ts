// Saving an effect with the files that it needs, as a download or into a folder.
import { normalizePath } from 'favilla';
import { zipSync } from 'fflate';
import { folderOf, isAbsolute, nameOf, stemOf } from '../document/paths.ts';
import { encode, sameBytes, type Bytes, type Files, type Project } from '../document/project.ts';
import { currentWork, updateWork, useStore, type Folder, type Work } from '../document/store.ts';
import { ask, showNews, showProblem } from '../notices.ts';
import { missingFiles, neededFiles } from './gather.ts';
import { bytesOf } from './sources.ts';

/** The effect comes last, so that whatever watches it finds the others ready. */
function filesToSave(project: Project): Files {
  if (project.problem !== undefined)
    throw new Error(`Not saved, as the JSON has a mistake. ${project.problem.message}`);
  const needed = new Set(neededFiles(project));
  const others = [...project.files].filter(([path]) => needed.has(path));
  return new Map([...others, [project.path, encode(project.source)]]);
}

function finish({ id, project }: Work, news: string, leftOut: string[], folder?: Folder): void {
  if (useStore.getState().work?.id === id) updateWork({ saved: project, folder });
  const absent = [...missingFiles(project), ...leftOut];
  if (absent.length > 0) showProblem(`${news}, but without ${absent.join(', ')}.`);
  else showNews(`${news}.`);
}

function download(name: string, bytes: Bytes): void {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Goes down as many folders as any path climbs, so that all of them lie inside the archive. */
function archive(files: Files): Bytes {
  const climbs = [...files.keys()].map((path) => path.split('/').lastIndexOf('..') + 1);
  const prefix = 'effects/'.repeat(Math.max(...climbs));
  const entries = [...files].map(([path, bytes]) => [normalizePath(prefix + path), bytes] as const);
  return new Uint8Array(zipSync(Object.fromEntries(entries)));
}

/** One `.json`, or a `.zip` if the effect needs other files. */
export function saveAsDownload(): void {
  const work = currentWork();
  const { path, source } = work.project;
  const all = filesToSave(work.project);
  const files = new Map([...all].filter(([file]) => !isAbsolute(file)));
  const name = files.size > 1 ? `${stemOf(path)}.zip` : nameOf(path);
  download(name, files.size > 1 ? archive(files) : encode(source));
  // Work that lives in a folder is not saved until it is there.
  if (work.folder) showNews(`Downloaded ${name}.`);
  else finish(work, `Downloaded ${name}`, [...all.keys()].filter(isAbsolute));
}

async function fileIn(
  root: FileSystemDirectoryHandle,
  path: string,
  create: boolean,
): Promise<FileSystemFileHandle> {
  let folder = root;
  for (const name of folderOf(path).split('/').slice(0, -1)) {
    folder = await folder.getDirectoryHandle(name, { create });
  }
  return folder.getFileHandle(nameOf(path), { create });
}

async function readIfThere(
  folder: FileSystemDirectoryHandle,
  path: string,
): Promise<Bytes | undefined> {
  try {
    return await bytesOf(await (await fileIn(folder, path, false)).getFile());
  } catch (error) {
    if (error instanceof DOMException && error.name === 'NotFoundError') return undefined;
    throw error;
  }
}

async function writeToFolder(work: Work, folder: FileSystemDirectoryHandle): Promise<void> {
  const all = filesToSave(work.project);
  const isOutside = (path: string): boolean => isAbsolute(path) || path.startsWith('../');
  const isOwnFolder = await work.folder?.handle.isSameEntry(folder);
  const known = new Map(isOwnFolder ? work.folder?.known : []);
  const changed = new Map<string, Bytes>();
  const clashes: string[] = [];
  for (const [path, bytes] of [...all].filter(([file]) => !isOutside(file))) {
    const onDisk = await readIfThere(folder, path);
    // Others' changes to a texture or a shared palette stay, if this work has made none.
    const isUntouched = path !== work.project.path && sameBytes(bytes, known.get(path));
    if (!onDisk || !(isUntouched || sameBytes(onDisk, bytes))) changed.set(path, bytes);
    if (onDisk && changed.has(path) && !sameBytes(onDisk, known.get(path))) clashes.push(path);
    known.set(path, bytes);
  }
  const question = {
    title: 'Replace these files?',
    text: `${folder.name} has other versions of them, which will be lost.`,
    items: clashes,
    answers: ['Replace'],
  };
  if (clashes.length > 0 && (await ask(question)) === undefined) return;
  for (const [path, bytes] of changed) {
    // The browser swaps the file in whole when the stream closes.
    const stream = await (await fileIn(folder, path, true)).createWritable();
    await stream.write(bytes);
    await stream.close();
  }
  finish(work, `Saved ${work.project.path} in ${folder.name}`, [...all.keys()].filter(isOutside), {
    handle: folder,
    known,
  });
}

export async function saveToNewFolder(): Promise<void> {
  const folder = await window.showDirectoryPicker?.({ mode: 'readwrite' });
  if (folder) await writeToFolder(currentWork(), folder);
}

interface GuardedFolder extends FileSystemDirectoryHandle {
  requestPermission: (options: { mode: string }) => Promise<PermissionState>;
}

/** To the folder that it came from, if there is one. */
export async function save(): Promise<void> {
  const work = currentWork();
  if (!work.folder) {
    saveAsDownload();
    return;
  }
  // After a reload the browser asks again.
  await (work.folder.handle as GuardedFolder).requestPermission({ mode: 'readwrite' });
  await writeToFolder(work, work.folder.handle);
}
