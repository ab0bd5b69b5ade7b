import { InputError } from '../base/errors';
import { clipped } from '../base/words';
import type { Host } from '../catalog/hosts';
import { refusalOf } from '../package-index/address-guard';
import { archiveOf, type Mirrors } from '../package-index/archives';
import { repositoryId } from '../package-index/cache';
import { describeRepository, shownUrl, type Repository } from '../package-index/repository';
import { updateHosts, Updater, type Outcome, type Progress } from '../package-index/update';
import type { Analysis } from '../plan/query/analysis';
import { isChecked, resolveHosts, type Scenario } from '../plan/query/setup';
import type { Project } from '../project/project';
import { repositoriesAddedBy, repositoriesOf } from '../rules/names/repositories';
import { analysisOf, jobsFor } from './check-targets';
import type { Terminal } from './command';
import { printable } from './terminal-text';

const BAR_WIDTH = 20;
const MAX_REPOSITORIES = 200;

export interface UpdateRequest extends Mirrors {
  readonly hostIds: readonly string[];
  readonly withRepositories: boolean;
}

function mirrorIn(flag: string, url: string | undefined): string | undefined {
  if (url !== undefined && !(URL.canParse(url) && /^https?:\/\//.test(url)))
    throw new InputError(`--${flag} must be an http or https URL.`);
  return url?.replace(/\/+$/, '');
}

/** The roles and playbooks that `check .` would plan. */
function analysesIn({ workspace }: Project, scenario: Scenario, cwd: string): Analysis[] {
  return jobsFor(workspace, [cwd], scenario, cwd).flatMap((job) => analysisOf(workspace, job, scenario) ?? []);
}

/** Empties `waiting`, so that only one analysis has its plans in memory at a time. */
function repositoriesIn(waiting: Analysis[]): Repository[] {
  const found = new Map<string, Repository>();
  for (let next = waiting.shift(); next; next = waiting.shift()) {
    const { setup, plans, variants } = next;
    for (const plan of [...plans, ...variants].filter(({ host }) => isChecked(setup, host))) {
      const effects = plan.steps.flatMap((step) =>
        step.runs.flatMap((run) => (step.unsupported || run.fault ? [] : repositoriesAddedBy({ step, run }))),
      );
      for (const each of effects.flatMap((effect) => repositoriesOf(effect, plan))) if (each) found.set(repositoryId(each), each);
    }
  }
  if (found.size > MAX_REPOSITORIES)
    throw new InputError(`The project adds more than the limit of ${MAX_REPOSITORIES} repositories. Name fewer hosts with --host.`);
  return [...found.values()];
}

/** One line that redraws itself, on a terminal only. */
function progressBar({ columns, err }: Terminal): { show(progress: Progress): void; clear(): void } {
  let last = '';
  const draw = (line: string): void => {
    if (columns !== undefined && line !== last) err(`\r\x1b[K${clipped((last = line), columns - 1)}`);
  };
  return {
    show({ title, received, total }) {
      const filled = Math.floor((BAR_WIDTH * received) / (total ?? Infinity));
      draw(`[${'#'.repeat(filled).padEnd(BAR_WIDTH)}] ${(received / 1e6).toFixed(1)} MB  ${printable(title)}`);
    },
    clear: () => draw(''),
  };
}

function describe(outcome: Outcome): string {
  if (outcome.kind === 'failed') return `not updated: ${outcome.message}`;
  return outcome.kind === 'absent' ? 'its maker does not publish this' : outcome.kind;
}

function describeRelease(host: Host, outcome: Outcome | undefined): string {
  if (!outcome) return 'skipped: it has no index that Rolecast can fetch';
  const { borrowedFrom } = archiveOf(host) ?? {};
  if (!('manifest' in outcome)) return describe(outcome);
  const names = outcome.manifest.parts.map(({ name }) => name).join(', ');
  return `${outcome.kind} (${names})${borrowedFrom ? `, borrowed from ${borrowedFrom}` : ''}`;
}

/** Exits with 2 if anything that was asked for could not be fetched. */
export async function update(project: Project, request: UpdateRequest, terminal: Terminal): Promise<number> {
  const { hostIds, withRepositories } = request;
  const mirrors = { mirror: mirrorIn('mirror', request.mirror), epelMirror: mirrorIn('epel-mirror', request.epelMirror) };
  const isNamed = hostIds.length > 0;
  const analyses = withRepositories || !isNamed ? analysesIn(project, isNamed ? { hosts: hostIds } : {}, terminal.cwd) : [];
  const hosts = isNamed
    ? resolveHosts(project, hostIds)
    : [...new Map(analyses.flatMap(({ setup }) => setup.hosts).map((host) => [host.id, host])).values()];
  const distributions = new Set(hosts.flatMap((host) => archiveOf(host)?.distribution ?? []));
  if (mirrors.mirror !== undefined && distributions.size > 1)
    throw new InputError(
      `--mirror is the archive of one distribution, but the hosts need ${[...distributions].join(', ')}. Name some with --host.`,
    );

  const bar = progressBar(terminal);
  const options = { ...mirrors, fileSystem: terminal.fileSystem, onProgress: bar.show };
  let hasFailed = isNamed && distributions.size === 0 && !withRepositories;
  const say = (subject: string, text: string, outcome?: Outcome): void => {
    bar.clear();
    hasFailed ||= outcome?.kind === 'failed';
    (outcome?.kind === 'failed' ? terminal.err : terminal.out)(`${printable(`${subject}: ${text}`)}\n`);
  };
  for await (const { hosts: same, outcome } of updateHosts(hosts, options))
    for (const host of same) say(host.id, describeRelease(host, outcome), outcome);

  const repositories = withRepositories ? repositoriesIn(analyses) : [];
  const shown = (repository: Repository): string => shownUrl(describeRepository(repository));
  if (withRepositories)
    terminal.err(`The project's tasks add ${repositories.length === 0 ? 'no repository whose URL is known.' : 'these repositories:'}\n`);
  for (const title of new Set(repositories.map(shown))) terminal.err(`  ${printable(title)}\n`);
  const updater = new Updater(options);
  for (const repository of repositories) {
    const refusal = refusalOf(repository.url);
    const outcome = refusal === undefined ? await updater.updateRepository(repository) : undefined;
    say(shown(repository), outcome ? describe(outcome) : `skipped: ${refusal}`, outcome);
  }
  return hasFailed ? 2 : 0;
}
