import { InputError } from '../base/errors';
import { Analysis } from '../plan/query/analysis';
import { amend, setUp, type Scenario, type Target } from '../plan/query/setup';
import { entryPointFor } from '../project/entry-points';
import type { Project } from '../project/project';
import type { Workspace } from '../project/workspace';
import { isExcluded } from '../rules/engine/filter';
import { choicesFor, furtherCalls } from '../rules/engine/further-calls';
import { filesNotifying } from '../semantic/handlers';
import { targetFor } from '../semantic/targets';

const MAX_ANALYSES = 12;
/** Each keeps its hosts' states at the call in memory, and a role of shared variables may have dozens. */
export const MAX_FURTHER_CALLS = 6;

/** What every editor feature asks its questions of: the workspace, the user's choices, and the plans that follow from them. */
export class Session {
  /** By target path: what the user chose in the panel. It amends the settings. */
  private readonly choices = new Map<string, Scenario>();
  private readonly analyses = new Map<string, Analysis | InputError>();
  private revision = -1;
  /** What the editor's settings say for a role or playbook. */
  settingsFor: (path: string) => Scenario;

  constructor(
    readonly workspace: Workspace,
    settings: Scenario = {},
  ) {
    this.settingsFor = () => settings;
  }

  configure(settingsFor: (path: string) => Scenario): void {
    this.settingsFor = settingsFor;
    this.analyses.clear();
  }

  choose(targetPath: string, scenario: Scenario | undefined): void {
    if (scenario) this.choices.set(targetPath, scenario);
    else this.choices.delete(targetPath);
    this.analyses.clear();
  }

  scenarioFor(target: Target, path: string): Scenario {
    const { config } = target.project;
    const chosen = this.choices.get(target.path) ?? {};
    // An empty choice of hosts takes back those of the settings and of a named scenario.
    const hosts =
      chosen.hosts?.length === 0 ? (config.defaults.hosts ?? (config.fleet.length > 0 ? [] : (config.hosts ?? []))) : chosen.hosts;
    const scenario = amend(this.settingsFor(target.path), { ...chosen, hosts });
    const isTaskFile = target.role?.files('tasks').includes(path) === true;
    return target.role && isTaskFile && scenario.tasksFrom === undefined
      ? { ...scenario, tasksFrom: entryPointFor(target.role, path) }
      : scenario;
  }

  /**
   * Undefined for a file that is not Ansible's. An error if the settings or `.rolecast.yml` name something that does not exist.
   * `ownTasksOnly` is for questions about a playbook's own text: it leaves out the roles that cannot matter there.
   */
  tryAnalysis(path: string, ownTasksOnly = false): Analysis | InputError | undefined {
    if (this.revision !== this.workspace.revision) this.analyses.clear();
    this.revision = this.workspace.revision;
    const target = targetFor(this.workspace, path);
    if (!target) return undefined;
    const scenario = { ...this.scenarioFor(target, path), ownTasksOnly: ownTasksOnly && !target.role };
    const key = `${target.path}#${scenario.tasksFrom ?? ''}#${scenario.ownTasksOnly}`;
    let analysis = this.analyses.get(key);
    try {
      if (!analysis || (analysis instanceof Analysis && !analysis.isCurrent)) analysis = new Analysis(setUp(target, scenario));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      analysis = error;
    }
    this.analyses.delete(key);
    this.analyses.set(key, analysis);
    const [oldest] = this.analyses.keys();
    if (this.analyses.size > MAX_ANALYSES && oldest !== undefined) this.analyses.delete(oldest);
    return analysis;
  }

  /** What else has findings for a file: its role at other calls, and whatever notifies its handlers. */
  *furtherAnalyses(path: string): Generator<Analysis> {
    const target = targetFor(this.workspace, path);
    if (!target) return;
    const scenario = this.scenarioFor(target, path);
    for (const site of target.role ? furtherCalls(target.role, scenario).slice(0, MAX_FURTHER_CALLS) : [])
      yield new Analysis(setUp(target, { ...scenario, ...choicesFor(site) }), { ownOnly: true, furtherCall: true });
    yield* this.notifiers(target.project, path);
  }

  private *notifiers(project: Project, path: string): Generator<Analysis> {
    const file = project.read(path);
    const seen = new Set([this.analysisFor(path, true)]);
    for (const notifying of file ? filesNotifying(project, file) : []) {
      const analysis = isExcluded(project, notifying) ? undefined : this.analysisFor(notifying, true);
      if (!analysis || seen.has(analysis)) continue;
      yield analysis;
      if (seen.add(analysis).size > MAX_FURTHER_CALLS) return;
    }
  }

  analysisFor(path: string, ownTasksOnly = false): Analysis | undefined {
    const analysis = this.tryAnalysis(path, ownTasksOnly);
    return analysis instanceof InputError ? undefined : analysis;
  }
}
