import { useEffect, useState } from 'preact/hooks';
import type { FromWebview, Place, Questions, Reply, ToWebview } from '../../../server/src/ide/panel/messages';

declare function acquireVsCodeApi(): { postMessage(message: FromWebview): void; getState(): unknown; setState(state: unknown): void };

export const vscode = acquireVsCodeApi();

export function send(message: FromWebview): void {
  vscode.postMessage(message);
}

/** With `focus` the editor takes the keyboard too. */
export function open(place: Place | undefined, focus = false): void {
  if (place) send({ type: 'open', place, focus });
}

/** Returns the function that stops listening. */
export function listen(listener: (message: ToWebview) => void): () => void {
  const handle = (event: MessageEvent<ToWebview>): void => listener(event.data);
  addEventListener('message', handle);
  return () => removeEventListener('message', handle);
}

let lastId = 0;

/** Returns the function that cancels the question. */
export function ask<Kind extends keyof Questions>(
  kind: Kind,
  params: Questions[Kind]['params'],
  done: (reply: Reply<Questions[Kind]['answer']>) => void,
): () => void {
  const id = ++lastId;
  let isAnswered = false;
  const stop = listen((message) => {
    if (message.type !== 'reply' || message.id !== id) return;
    isAnswered = true;
    stop();
    done(message.reply as Reply<Questions[Kind]['answer']>);
  });
  send({ type: 'ask', id, kind, params } as FromWebview);
  return () => {
    stop();
    if (!isAnswered) send({ type: 'cancel', id });
  };
}

export interface Asked<T> {
  /** While a new one is on its way, the one before. */
  readonly answer?: T;
  readonly error?: string;
  readonly isLoading: boolean;
  /** The answer or error is that of other parameters. */
  readonly isOfOtherParams: boolean;
}

/** Asks again whenever the parameters or the plan change. Without parameters it asks nothing. */
export function useAnswer<Kind extends keyof Questions>(
  kind: Kind,
  params: Questions[Kind]['params'] | undefined,
  plan: unknown,
): Asked<Questions[Kind]['answer']> {
  const [asked, setAsked] = useState<Omit<Asked<Questions[Kind]['answer']>, 'isOfOtherParams'> & { key?: string }>({
    isLoading: params !== undefined,
  });
  const key = JSON.stringify(params);
  useEffect(() => {
    if (!params) return setAsked({ isLoading: false });
    setAsked((before) => ({ ...before, isLoading: true }));
    return ask(kind, params, (reply) => setAsked({ ...reply, key, isLoading: false }));
  }, [key, plan]);
  return { ...asked, isOfOtherParams: asked.key !== key };
}
