import { perObject } from '../../base/cache';
import type { Location } from '../../base/source';
import type { Task } from '../../model/tasks';
import { rawValue } from '../../model/values';
import { provenanceOfArguments } from '../../plan/query/provenance';
import { expandQuietly } from '../../plan/query/scope';
import { mayAct, type Step } from '../../plan/query/steps';
import { addEntry } from '../../yaml/edit';
import { fixIn } from '../engine/findings';
import type { Fix, Rule, Visit } from '../engine/rule';
import { isWrittenIn } from '../fixes/task-edits';
import { wantedTasks } from '../modules/refusals';
import { scriptOf } from '../visits/commands';
import { earlierSteps, visitsByTask } from '../visits/peers';

const DEFAULTS = new Map([
  ['retries', 3],
  ['delay', 5],
  ['poll', 15],
]);
const SECONDS = new Map([
  ['s', 1],
  ['m', 60],
  ['h', 3600],
]);
const TIME_LIMIT = /\btimeout[=\s]+(\d+)([smh]?)\b/;
const IN_WORDS = /\b(?:up to|(?:may|can|might) take(?: about| around)?)\s+(\d+)\s*(s(?=ec|\b)|m(?=in|\b)|h(?=our|\b))/i;

/** A keyword's number. Undefined if only a real run knows it. */
function numberOf({ task, deciding }: Step, key: string): number | undefined {
  const node = task.node.get(key);
  const value = node ? expandQuietly(deciding.scope, rawValue(node)) : DEFAULTS.get(key);
  return (typeof value === 'number' || typeof value === 'string') && /^\d+$/.test(String(value)) ? Number(value) : undefined;
}

function secondsIn(text: string, pattern: RegExp): number | undefined {
  const [, count, unit = ''] = pattern.exec(text) ?? [];
  return count === undefined ? undefined : Number(count) * (SECONDS.get(unit.toLowerCase()) ?? 1);
}

interface Job {
  readonly seconds: number;
  readonly location: Location;
}

/** How long a task that does not wait for its work allows that work to take. */
function jobOf(step: Step): Job | undefined {
  const { task, deciding: run } = step;
  const [text, limit] = [scriptOf({ step, run }), task.node.get('async')];
  const isDetached = limit ? numberOf(step, 'poll') === 0 : /--no-block|--detach|\bnohup\b|\bsystemd-run\b|&\s*$/.test(text);
  const limits = [limit && numberOf(step, 'async'), secondsIn(text, TIME_LIMIT)].flatMap((seconds) => seconds ?? []);
  return isDetached && limits.length > 0 ? { seconds: Math.min(...limits), location: limit ?? task.moduleLocation } : undefined;
}

const secondsSaidIn = perObject(({ node }: Task) => secondsIn(node.file.slice(node), IN_WORDS));

function awaitedBy(visit: Visit): Job | undefined {
  const { step, run } = visit;
  const { node } = step.task;
  const [probe] = step.module === 'async_status' ? provenanceOfArguments(step, run).probes : [];
  const launcher = probe?.step ?? earlierSteps(visit).findLast(({ verdict }) => verdict !== 'skipped');
  // A job whose result is registered is waited for by `async_status`, and not by whatever comes next.
  const job = launcher && (probe || !launcher.task.register) ? jobOf(launcher) : undefined;
  const said = secondsSaidIn(step.task);
  return job ?? (said === undefined ? undefined : { seconds: said, location: node.get('name') ?? step.task.moduleLocation });
}

/** Whether each try may take its own time. */
function waitsByItself({ step, run }: Visit): boolean {
  const options = [...step.task.arguments.keys(), scriptOf({ step, run })].join();
  return step.module.startsWith('wait_for') || step.task.node.entry('timeout') !== undefined || options.includes('timeout');
}

function moreRetries({ task: { node } }: Step, retries: number): Fix[] {
  const entry = node.entry('retries');
  if (entry && !(entry.value.kind === 'scalar' && /^\d+$/.test(String(entry.value.value)) && isWrittenIn(node, entry))) return [];
  const text = String(retries);
  const edits = entry ? [{ start: entry.value.start, end: entry.value.end, text }] : addEntry(node, 'retries', text);
  return [fixIn(node, `Retry ${retries} times`, false, edits)];
}

export const retryBudget: Rule = {
  id: 'retry-budget',
  manual: {
    summary: 'A wait whose `retries` × `delay` is shorter than the job may take.',
    why:
      'The wait fails while the job is still within its own limit: its `async`, a `timeout` in its command, or an "up to 20 minutes" in ' +
      'the wait’s name. That shows only on slow hosts.\n\nThe fix raises `retries` to cover the limit.',
    falseAlarms: 'A limit that was set far higher than the job ever needs.',
    bad: `
      - command: /usr/local/bin/rebuild
        async: 600
        poll: 0
        register: rebuild
      - async_status: { jid: "{{ rebuild.ansible_job_id }}" }
        register: state
        until: state is finished
        retries: 30
        delay: 10`,
    good: `
      - command: /usr/local/bin/rebuild
        async: 600
        poll: 0
        register: rebuild
      - async_status: { jid: "{{ rebuild.ansible_job_id }}" }
        register: state
        until: state is finished
        retries: 61
        delay: 10`,
    scenario: { hosts: ['debian-12'] },
  },
  check(context) {
    const waits = wantedTasks(context).filter(({ until, node }) => until.length > 0 || node.entry('retries'));
    for (const visit of waits.flatMap((task) => visitsByTask(context).get(task) ?? [])) {
      const { step, run } = visit;
      const { node, moduleLocation } = step.task;
      const job = run === step.deciding && (mayAct(run) || run.doubt) ? awaitedBy(visit) : undefined;
      const [retries, delay] = job ? [numberOf(step, 'retries'), numberOf(step, 'delay')] : [];
      if (!job || retries === undefined || !delay || retries * delay >= job.seconds || waitsByItself(visit)) continue;
      const needed = Math.ceil(job.seconds / delay) + 1;
      context.reportOn(visit, {
        key: `${retries} ${delay} ${job.seconds}`,
        location: node.entry('retries')?.key ?? moduleLocation,
        severity: 'hint',
        message: () =>
          `This gives up after ${retries} × ${delay} s = ${retries * delay} s, but the job may take ${job.seconds} s. Retry ${needed} times to wait that long.`,
        related: [{ location: job.location, message: 'How long the job may take' }],
        fixes: () => moreRetries(step, needed),
      });
    }
  },
};
