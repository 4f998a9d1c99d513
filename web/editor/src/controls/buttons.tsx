// Buttons, and the menus that they open.
import { Check, ChevronRight, type LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';

type IconButtonProps = ComponentProps<'button'> & {
  icon: LucideIcon;
  label: string;
  shortcut?: string;
  isOn?: boolean;
};

export function IconButton({
  icon: Icon,
  label,
  shortcut,
  isOn,
  className = '',
  ...rest
}: IconButtonProps) {
  return (
    <button
      type="button"
      className={`icon-button ${className}`}
      aria-label={label}
      aria-pressed={isOn}
      title={shortcut ? `${label} (${shortcut})` : label}
      {...rest}
    >
      <Icon />
    </button>
  );
}

interface MenuProps {
  button: ReactNode;
  align?: 'start' | 'end';
  children: ReactNode;
}

export function Menu({ button, align = 'end', children }: MenuProps) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{button}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align={align} sideOffset={4} collisionPadding={8}>
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface MenuItemProps {
  onSelect: () => void;
  /** Given only for one of a set of choices. */
  isChosen?: boolean;
  shortcut?: string;
  children: ReactNode;
}

export function MenuItem({ onSelect, isChosen, shortcut, children }: MenuItemProps) {
  const role = isChosen === undefined ? 'menuitem' : 'menuitemradio';
  return (
    <DropdownMenu.Item
      className="menu-item"
      role={role}
      aria-checked={isChosen}
      onSelect={onSelect}
    >
      <span className="mark">{isChosen && <Check />}</span>
      {children}
      {shortcut && <kbd>{shortcut}</kbd>}
    </DropdownMenu.Item>
  );
}

export function Submenu({ title, children }: { title: string; children: ReactNode }) {
  return (
    <DropdownMenu.Sub>
      <DropdownMenu.SubTrigger className="menu-item">
        <span className="mark" />
        {title}
        <ChevronRight className="more" />
      </DropdownMenu.SubTrigger>
      <DropdownMenu.Portal>
        <DropdownMenu.SubContent className="menu">{children}</DropdownMenu.SubContent>
      </DropdownMenu.Portal>
    </DropdownMenu.Sub>
  );
}

export function MenuRule() {
  return <DropdownMenu.Separator className="menu-rule" />;
}
