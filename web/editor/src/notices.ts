// What the editor has to say: a passing message, or a question that waits for its answer.
import { create } from 'zustand';
import { messageOf } from './document/project.ts';

const NEWS_MS = 5000;

export interface Question {
  title: string;
  text: string;
  /** Shown as a list, such as the names of files. Tabs make columns. */
  items?: readonly string[];
  /** The first is the usual one. There is always a way to cancel as well. */
  answers: readonly string[];
}

interface Notices {
  message?: { text: string; isProblem: boolean };
  question?: Question & { answer: (choice?: string) => void };
}

export const useNotices = create<Notices>(() => ({}));

export function dismissMessage(): void {
  useNotices.setState({ message: undefined });
}

/** It stays until it is dismissed, or until an edit goes through. */
export function showProblem(text: string): void {
  useNotices.setState({ message: { text, isProblem: true } });
}

export function clearProblem(): void {
  if (useNotices.getState().message?.isProblem) dismissMessage();
}

export function showNews(text: string): void {
  const message = { text, isProblem: false };
  useNotices.setState({ message });
  setTimeout(() => {
    if (useNotices.getState().message === message) dismissMessage();
  }, NEWS_MS);
}

/** Resolves to one of the answers, or to undefined if it was cancelled. */
export function ask(question: Question): Promise<string | undefined> {
  return new Promise((resolve) => {
    const answer = (choice?: string): void => {
      useNotices.setState({ question: undefined });
      resolve(choice);
    };
    useNotices.setState({ question: { ...question, answer } });
  });
}

/** Shows why a job failed, unless the user only closed a file picker. */
export function attempt(job: Promise<unknown>): void {
  job.catch((error: unknown) => {
    const isCancelled = error instanceof DOMException && error.name === 'AbortError';
    if (!isCancelled) showProblem(messageOf(error));
  });
}
