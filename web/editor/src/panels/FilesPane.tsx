// The files that the effect is saved with.
import { useMemo } from 'react';
import { encode } from '../document/project.ts';
import { useProject } from '../document/store.ts';
import { chooseReplacement, supplyFiles } from '../files/add.ts';
import { neededFiles } from '../files/gather.ts';
import { listFiles, looseShelfOf, pickFiles } from '../files/sources.ts';
import { attempt } from '../notices.ts';
import { useReport } from '../preview/transport.ts';

function formatSize(bytes: number): string {
  return bytes < 1000
    ? `${bytes} B`
    : `${(bytes / 1000).toLocaleString('en', { maximumFractionDigits: 1 })} kB`;
}

async function findInFolder(): Promise<void> {
  const picked = await pickFiles({ webkitdirectory: true });
  if (picked.length > 0 && !(await supplyFiles(looseShelfOf(await listFiles(picked))))) {
    throw new Error('None of the missing files is in that folder.');
  }
}

export function FilesPane() {
  const project = useProject();
  const problems = useReport((report) => report.problems);
  const needed = useMemo(() => neededFiles(project), [project]);
  return (
    <div className="scroll">
      <table className="files">
        <tbody>
          <tr>
            <th>{project.path}</th>
            <td>{formatSize(encode(project.source).length)}</td>
            <td className="missing">{project.problem?.message}</td>
            <td>
              {needed.some((path) => !project.files.has(path)) && (
                <button
                  type="button"
                  className="text-button"
                  onClick={() => attempt(findInFolder())}
                >
                  Look in its folder…
                </button>
              )}
            </td>
          </tr>
          {needed.map((path) => {
            const bytes = project.files.get(path);
            const problem = problems.find(({ file, isWarning }) => file === path && !isWarning);
            return (
              <tr key={path}>
                <th>{path}</th>
                <td>{bytes && formatSize(bytes.length)}</td>
                <td className="missing">{bytes ? problem?.message : 'Missing'}</td>
                <td>
                  <button
                    type="button"
                    className="text-button"
                    onClick={() => attempt(chooseReplacement(path))}
                  >
                    {bytes ? 'Replace…' : 'Find…'}
                  </button>
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
