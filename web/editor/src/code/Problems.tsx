import { CircleAlert, TriangleAlert } from 'lucide-react';

export interface Finding {
  /** Such as "line 12". */
  place?: string;
  message: string;
  severity: 'error' | 'warning';
  show: () => void;
}

/** The list under a code pane. */
export function Problems({ findings }: { findings: Finding[] }) {
  return (
    <ul className="problems" aria-label="Problems" aria-live="polite">
      {findings.map(({ place, message, severity, show }, i) => (
        <li key={i}>
          <button type="button" className={severity} onClick={show}>
            {severity === 'error' ? <CircleAlert /> : <TriangleAlert />}
            {place && <span className="place">{place}</span>}
            <span>{message}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}
