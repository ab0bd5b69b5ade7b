import { InputError } from '../base/errors';
import { baseName } from '../base/paths';
import { Secrets } from '../base/secrets';
import type { SourceFile, Span } from '../base/source';
import { taskTitle } from '../model/tasks';
import type { Analysis } from '../plan/query/analysis';
import { branchesNotTaken, contentOfTrace, filesOf, templateCall, traceOf, type HostFile, type TemplateCall } from '../plan/query/files';
import { isNoLog } from '../plan/query/scope';
import { viewpointOfTemplate } from '../plan/query/scopes-at';
import { secretsBehind, secretsOfRun } from '../plan/query/secrets';
import type { HostPlan } from '../plan/query/steps';
import { stopBefore } from '../plan/query/stops';
import { maskedDest, secretsOfFile } from '../review/file-text';

/** A host, and where a template goes on it. */
export interface PreviewChoice {
  readonly host: string;
  /** Absent if no task writes the template there. */
  readonly dest?: string | undefined;
  /** The first host that gets the same text, if that is another. */
  readonly sameAs?: string | undefined;
}

export interface Preview extends PreviewChoice {
  readonly text: string;
  /** What the reader should know about it, in a few words. */
  readonly note?: string | undefined;
}

/** A template in a loop is offered for so many of its destinations on each host. */
const MAX_DESTINATIONS = 20;

/** What a template renders, with a mark in place of each secret. `known` are the secrets of the task. */
export function shownRendering(call: TemplateCall, known = new Secrets()): string {
  const secrets = Secrets.union([known, secretsBehind(call.scope, (templar) => void call.trace(templar))]);
  return secrets.mask(contentOfTrace(traceOf(call)).text);
}

const writtenFrom = (plan: HostPlan, path: string): HostFile[] =>
  filesOf(plan).filter(({ base, sourcePath }) => base === 'template' && sourcePath === path);

function noteOn(plan: HostPlan, file: HostFile): string | undefined {
  const { step, verdict, edits, failure } = file;
  if (failure) return `it fails here: ${secretsOfFile(file).mask(failure.message)}`;
  const stop = stopBefore(plan, step);
  if (stop) return `the run stops earlier, since ${stop.event}`;
  if (verdict !== 'runs') return verdict === 'fails' ? 'its task fails' : 'only a real run knows if it is written';
  return edits[0] && `before "${taskTitle(edits[0].step.task)}" edits it`;
}

function previewOn(plan: HostPlan, file: SourceFile, written: HostFile | undefined): Preview {
  const host = plan.host.id;
  const call = written?.template ?? templateCall(viewpointOfTemplate(plan, file.path).scope, file);
  const dest = written && maskedDest(written);
  if (isNoLog(call.scope)) return { host, dest, text: '', note: 'hidden by no_log' };
  const text = shownRendering(call, written && secretsOfRun(written.step, written.run));
  return { host, dest, text, note: written ? noteOn(plan, written) : 'no task writes it here' };
}

/** Those that get the file come first. */
export function previewChoices({ plans }: Analysis, file: SourceFile): PreviewChoice[] {
  const firstWith = new Map<string, string>();
  const all = plans.flatMap((plan): PreviewChoice[] => {
    const host = plan.host.id;
    const files = writtenFrom(plan, file.path).slice(0, MAX_DESTINATIONS);
    const choices = files.map((each) => {
      const first = firstWith.get(each.written.text) ?? host;
      firstWith.set(each.written.text, first);
      return { host, dest: maskedDest(each), sameAs: first === host ? undefined : first };
    });
    return choices.length > 0 ? choices : [{ host }];
  });
  return all.sort((a, b) => Number(a.dest === undefined) - Number(b.dest === undefined));
}

/** A destination that the host no longer has gives way to its first. */
export function previewOf({ plans }: Analysis, file: SourceFile, { host, dest }: PreviewChoice): Preview {
  const plan = plans.find((each) => each.host.id === host);
  if (!plan) throw new InputError(`${baseName(file.path)} is not planned on ${host}.`);
  const files = writtenFrom(plan, file.path);
  return previewOn(plan, file, files.find((each) => maskedDest(each) === dest) ?? files[0]);
}

/** The branches of a template that none of the plans takes. It may be rendered by itself, or be included by another. */
export function idleBranches(plans: readonly HostPlan[], file: SourceFile): Span[] {
  const mayRender = (each: HostFile): boolean =>
    each.base === 'template' && (each.sourcePath === file.path || each.source?.text.includes(baseName(file.path)) === true);
  const calls = plans.flatMap((plan) => filesOf(plan).filter(mayRender)).flatMap(({ template }) => template ?? []);
  return branchesNotTaken(file, calls.map(traceOf));
}
