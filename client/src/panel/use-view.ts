import { useEffect, useRef, useState } from 'preact/hooks';
import type { Reply, View } from '../../../server/src/ide/panel/messages';
import { ask } from './bridge';
import type { State } from './state';

/** Where the findings took longer than this, the verdicts are fetched first and the findings after them. */
const PATIENCE_MILLISECONDS = 1000;

/** The plan of the followed file. While a new one is on its way, the one before stays. `revision` is 0 until the extension has spoken. */
export function useView(
  { uri, choices }: State,
  revision: number,
): { view: View | undefined; isLoading: boolean; isOfAnotherFile: boolean } {
  const [shown, setShown] = useState<{ view: View; uri: string | undefined }>();
  const [isLoading, setLoading] = useState(true);
  const quickFor = useRef<string>(undefined);
  useEffect(() => {
    if (revision === 0) return undefined;
    const setView = (view: View): void => setShown({ view, uri });
    setLoading(uri !== undefined);
    if (uri === undefined) return setView({ state: 'empty' });
    const started = performance.now();
    const show = (reply: Reply<View>): void => setView('answer' in reply ? reply.answer : { state: 'error', message: reply.error });
    const withFindings = (): (() => void) =>
      ask('view', { choices, findings: true }, (reply) => {
        quickFor.current = performance.now() - started < PATIENCE_MILLISECONDS ? uri : undefined;
        show(reply);
        setLoading(false);
      });
    let cancel =
      quickFor.current === uri
        ? withFindings()
        : ask('view', { choices, findings: false }, (reply) => {
            show(reply);
            cancel = withFindings();
          });
    return () => cancel();
  }, [uri, choices, revision]);
  return { view: shown?.view, isLoading, isOfAnotherFile: shown !== undefined && shown.uri !== uri };
}
