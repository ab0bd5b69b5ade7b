import { applyEdits } from '../../server/src/base/source';
import { complete } from '../../server/src/ide/completion/complete';
import { plainText } from '../../server/src/ide/completion/suggestion';
import { cursorAt, typingCursorAt } from '../../server/src/ide/cursor';
import { hover } from '../../server/src/ide/hover/hover';
import { currentPlans } from '../../server/src/ide/ready-plans';
import { Session } from '../../server/src/ide/session';
import type { Scenario } from '../../server/src/plan/setup/scenario';
import { openFixture } from '../support/project';

export const HOSTS = ['debian-12', 'debian-13', 'ubuntu-24.04', 'rocky-9', 'fedora-coreos'];

interface Options extends Scenario {
  trigger?: string;
  beside?: boolean;
}

function open(fixture: string, { trigger, beside, ...scenario }: Options) {
  const { workspace, cursor } = openFixture(fixture);
  const session = new Session(workspace, { hosts: HOSTS, ...scenario });
  const manners = { besideAnsibleExtension: beside, uriOf: (path: string) => `file://${path}` };
  return {
    workspace,
    session,
    manners,
    trigger,
    ...cursor!,
    ready: cursor!.path.endsWith('.rolecast.yml') ? undefined : currentPlans(session, cursor!.path),
  };
}

/** Completion at the `$0` of a fixture. */
export function completeAt(fixture: string, options: Options = {}) {
  const { workspace, session, manners, trigger, path, offset, ready } = open(fixture, options);
  const cursor = typingCursorAt(session, path, offset)!;
  const items = complete(workspace, cursor, ready, manners, trigger);
  const labels = items.map(({ label }) => label);
  const item = (label: string) => {
    const found = items.find((each) => each.label === label);
    if (!found) throw new Error(`${label} is not among: ${labels.slice(0, 40).join(', ')}`);
    return found;
  };
  /** The cursor's line after an item is accepted, without its indentation, in a client without snippets. */
  const accept = (label: string) => {
    const { file } = cursor;
    const line = file.lineSpan(file.positionAt(offset).line);
    const indent = /^ */.exec(file.slice(line))![0];
    const { span } = item(label);
    const edit = { start: span.start - line.start, end: span.end - line.start, text: plainText(item(label), '') };
    const closing = item(label).closing;
    return applyEdits(file.slice(line), [
      edit,
      ...(closing ? [{ ...closing, start: closing.start - line.start, end: closing.end - line.start }] : []),
    ]).slice(indent.length);
  };
  return { items, labels, item, accept };
}

/** The hover at the `$0` of a fixture, without Markdown's escapes; `''` if there is none. */
export function hoverAt(fixture: string, options: Options = {}) {
  return rawHoverAt(fixture, options).replace(/\\(.)|&nbsp;/g, '$1');
}

export function rawHoverAt(fixture: string, options: Options = {}) {
  const { workspace, session, manners, path, offset, ready } = open(fixture, options);
  return hover(workspace, cursorAt(session, path, offset)!, ready, manners)?.markdown ?? '';
}
