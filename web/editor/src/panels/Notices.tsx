import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { IconButton } from '../controls/buttons.tsx';
import { dismissMessage, useNotices } from '../notices.ts';

/** More answers than this are a list to choose from, and not a row of buttons. */
const MOST_BUTTONS = 3;

export function Message() {
  const message = useNotices((notices) => notices.message);
  if (!message) return null;
  return (
    <div className="message" role={message.isProblem ? 'alert' : 'status'}>
      {message.isProblem ? <CircleAlert /> : <CircleCheck />}
      <p>{message.text}</p>
      <IconButton icon={X} label="Dismiss" onClick={dismissMessage} />
    </div>
  );
}

export function Question() {
  const question = useNotices((notices) => notices.question);
  if (!question) return null;
  const { title, text, items = [], answers, answer } = question;
  const isList = answers.length > MOST_BUTTONS;
  const buttons = answers.map((choice, i) => (
    <button
      key={choice}
      type="button"
      className={i === 0 && !isList ? 'text-button primary' : 'text-button'}
      onClick={() => answer(choice)}
    >
      {choice}
    </button>
  ));
  return (
    <Dialog.Root open onOpenChange={() => answer()}>
      <Dialog.Overlay className="veil" />
      <Dialog.Content className="dialog">
        <Dialog.Title>{title}</Dialog.Title>
        <Dialog.Description>{text}</Dialog.Description>
        {items.length > 0 && (
          <ul className="scroll">
            {items.map((item) => (
              <li key={item}>
                {item.split('\t').map((cell) => (
                  <span key={cell}>{cell}</span>
                ))}
              </li>
            ))}
          </ul>
        )}
        {isList && <div className="scroll answers">{buttons}</div>}
        <footer>
          {!isList && buttons}
          <Dialog.Close className="text-button">
            {answers.length > 0 ? 'Cancel' : 'Close'}
          </Dialog.Close>
        </footer>
      </Dialog.Content>
    </Dialog.Root>
  );
}
