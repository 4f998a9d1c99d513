// A draft is written at each edit, and its textures may be large. So each file is stored once,
// under a name of its own, and the draft holds that name in the place of the bytes.
import { promisifyRequest } from 'idb-keyval';
import { encode, textOf, type Bytes, type Files, type Project } from './project.ts';
import { newId, type Work } from './store.ts';

const names = new WeakMap<Bytes, string>();

function prefixOf(draft: string): string {
  return `file ${draft} `;
}

export function fileKeysOf(draft: string): IDBKeyRange {
  return IDBKeyRange.bound(prefixOf(draft), `${prefixOf(draft)}~`);
}

/** Projects that share their files go on sharing them, as that is how they are compared. */
function mapFiles(work: Work, convert: (bytes: Bytes) => Bytes): Work {
  const converted = new Map<Files, Files>();
  const inFiles = (files: Files): Files => {
    const made =
      converted.get(files) ?? new Map([...files].map(([path, bytes]) => [path, convert(bytes)]));
    converted.set(files, made);
    return made;
  };
  const inProject = (project: Project): Project => ({ ...project, files: inFiles(project.files) });
  return {
    ...work,
    project: inProject(work.project),
    saved: inProject(work.saved),
    past: work.past.map(inProject),
    future: work.future.map(inProject),
    folder: work.folder && { ...work.folder, known: inFiles(work.folder.known) },
  };
}

/** Writes the files that are new and deletes those that have gone. Returns the rest, to store. */
export async function storeFiles(store: IDBObjectStore, work: Work): Promise<Work> {
  const stored = new Set(await promisifyRequest(store.getAllKeys(fileKeysOf(work.id))));
  const unused = new Set(stored);
  const rest = mapFiles(work, (bytes) => {
    const name = names.get(bytes) ?? newId();
    const key = prefixOf(work.id) + name;
    names.set(bytes, name);
    if (!stored.has(key)) store.put({ name, bytes }, key);
    stored.add(key);
    unused.delete(key);
    return encode(name);
  });
  unused.forEach((key) => store.delete(key));
  return rest;
}

/** The reverse of `storeFiles`. */
export async function withStoredFiles(store: IDBObjectStore, rest: Work): Promise<Work> {
  const request = store.getAll(fileKeysOf(rest.id));
  const stored = (await promisifyRequest(request)) as { name: string; bytes: Bytes }[];
  const files = new Map(stored.map(({ name, bytes }) => [name, bytes]));
  files.forEach((bytes, name) => names.set(bytes, name));
  return mapFiles(rest, (name) => files.get(textOf(name)) ?? new Uint8Array());
}
