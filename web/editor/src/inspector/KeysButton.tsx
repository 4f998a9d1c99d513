import type { ReactNode } from 'react';

interface KeysButtonProps {
  label: string;
  isOpen: boolean;
  setOpen: (isOpen: boolean) => void;
  children: ReactNode;
}

/** The small picture of a curve or a gradient, which unfolds its editor. */
export function KeysButton({ label, isOpen, setOpen, children }: KeysButtonProps) {
  return (
    <button
      type="button"
      className="keys-button"
      aria-label={label}
      aria-expanded={isOpen}
      onClick={() => setOpen(!isOpen)}
    >
      {children}
    </button>
  );
}
