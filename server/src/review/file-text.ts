import { perObject } from '../base/cache';
import { isSecretName } from '../base/secret-patterns';
import { SECRET_MARK, Secrets } from '../base/secrets';
import { str } from '../jinja/python';
import { filesOf, type HostFile } from '../plan/query/files';
import { isNoLog, namesReadBy } from '../plan/query/scope';
import { secretsBehind, secretsOfRun } from '../plan/query/secrets';
import type { HostPlan } from '../plan/query/steps';
import { recall } from './recall';

// The files of a plan, fit to be shown.

export const secretsOfFile = perObject((file: HostFile): Secrets => {
  const { template } = file;
  const ofTemplate =
    template &&
    recall(template.scope, template.template, 'secrets', () => secretsBehind(template.scope, (templar) => void template.trace(templar)));
  return Secrets.union([...[file, ...file.edits].map(({ step, run }) => secretsOfRun(step, run)), ...(ofTemplate ? [ofTemplate] : [])]);
});

/** Whether a `no_log` task writes it. */
export function isHiddenFile({ base, run }: HostFile): boolean {
  return base !== 'host' && isNoLog(run.scope);
}

/** With a mark in place of each secret. */
export function maskedText(file: HostFile, secrets = secretsOfFile(file)): string {
  return isHiddenFile(file) ? `${SECRET_MARK}\n` : secrets.mask(file.content.text);
}

/** A `no_log` task hides all its arguments, but a path that is written out in the task is no secret. */
export function maskedDest(file: HostFile): string {
  const isWrittenOut = ['dest', 'path'].some((name) => typeof file.step.task.args.get(name) === 'string');
  return isWrittenOut ? file.dest : secretsOfRun(file.step, file.run).mask(file.dest);
}

/** A file is known by its path, so `render` shows that under `no_log` too, unless it is made from what is a secret in any task. */
export function renderedDest(file: HostFile): string {
  const { scope } = file.run;
  const raw = ['dest', 'path'].map((name) => file.step.task.args.get(name)).find((each) => each !== undefined);
  if (raw === undefined || !isNoLog(scope)) return maskedDest(file);
  const names = [...namesReadBy(scope, (templar) => templar.expand(raw))];
  const isSecret = [...names, ...(str(raw).match(/\w+/g) ?? [])].some(
    (name) => isSecretName(name) || scope.binding(name)?.definition.secret,
  );
  return isSecret ? maskedDest(file) : new Secrets().mask(file.dest);
}

/** The versions of a file that may be on the host when the run ends. */
export function finalFiles(plan: HostPlan): HostFile[] {
  return filesOf(plan).filter(({ fate, run }) => fate === 'stays' && run.delegate === undefined);
}
