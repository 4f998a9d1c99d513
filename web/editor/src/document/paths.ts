// The names of a project's files: parts joined by slashes, with `..` only at the start.

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}

export function nameOf(path: string): string {
  return path.slice(folderOf(path).length);
}

export function stemOf(path: string): string {
  return nameOf(path).replace(/\.[^.]*$/, '');
}

export function isAbsolute(path: string): boolean {
  return /^([/\\]|[a-z]:)/i.test(path);
}

/** What the file `from` must say to mean `path`. */
export function relativePath(from: string, path: string): string {
  if (isAbsolute(path)) return path;
  let folder = folderOf(from);
  let upward = '';
  while (!path.startsWith(folder)) {
    folder = folderOf(folder.slice(0, -1));
    upward += '../';
  }
  return upward + path.slice(folder.length);
}

export const fileKinds = {
  texture: ['.png', '.jpg', '.jpeg', '.webp', '.gif', '.bmp'],
  shader: ['.glsl', '.frag', '.vert'],
  mesh: ['.glb', '.gltf', '.obj'],
  json: ['.json'],
};

export type FileKind = keyof typeof fileKinds;

export function isKind(path: string, kind: FileKind): boolean {
  return fileKinds[kind].some((ending) => path.toLowerCase().endsWith(ending));
}
