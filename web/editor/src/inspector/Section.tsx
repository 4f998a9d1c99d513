import { ChevronRight, Ellipsis } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { useView } from '../view.ts';

interface SectionProps extends ComponentProps<'header'> {
  /** What it is remembered by, from one emitter to the next. */
  name: string;
  title: string;
  summary?: string;
  isGiven: boolean;
  /** Until the user opens or closes it. */
  startsOpen: boolean;
  isForcedOpen: boolean;
  tools?: ReactNode;
  children: ReactNode;
}

export function setSectionOpen(name: string, isOpen: boolean): void {
  useView.setState(({ openSections }) => ({ openSections: { ...openSections, [name]: isOpen } }));
}

interface MoreButtonProps {
  name: string;
  count: number;
  isOpen: boolean;
}

export function MoreButton({ name, count, isOpen }: MoreButtonProps) {
  return (
    <button
      type="button"
      className="fold more"
      aria-expanded={isOpen}
      onClick={() => setSectionOpen(name, !isOpen)}
    >
      <Ellipsis /> {isOpen ? 'Fewer' : `${count} more`}
    </button>
  );
}

/** A heading that folds what is under it away. */
export function Section({
  name,
  title,
  summary,
  isGiven,
  startsOpen,
  isForcedOpen,
  tools,
  children,
  ...rest
}: SectionProps) {
  const isOpen = (useView((view) => view.openSections[name]) ?? startsOpen) || isForcedOpen;
  return (
    <section className="section" aria-label={title} data-given={isGiven}>
      <header {...rest}>
        <button
          type="button"
          className="fold"
          aria-expanded={isOpen}
          onClick={() => setSectionOpen(name, !isOpen)}
        >
          <ChevronRight />
          <span className="title">{title}</span>
          <span className="summary">{summary}</span>
        </button>
        {tools}
      </header>
      {isOpen && <div className="body">{children}</div>}
    </section>
  );
}
