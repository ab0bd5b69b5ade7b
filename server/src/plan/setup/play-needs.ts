import { cached, groupBy } from '../../base/cache';
import type { Play } from '../../model/playbook';
import { callSitesIn, isUnconditional, playOf, playsIn, type CallSite } from '../../project/call-sites';
import type { Clue } from '../../project/fleet/clue';
import { nameOfRole, needsOfPlay, needsOfRole } from '../../project/fleet/code-clues';
import type { Machine } from '../../project/fleet/machines';
import type { Project } from '../../project/project';
import type { Role } from '../../project/role';
import type { Roster } from './roster';

/** For each of some plays, what its tasks and roles need of a host in order to work at all. */
export type Needs = ReadonlyMap<Play, readonly Clue[]>;

/** The evidence that plays give about the machines that they run on. */
export class PlayNeeds {
  private readonly ofRoles = new Map<string, readonly Clue[]>();
  private readonly ofPlaybooks = new Map<string, Needs>();

  constructor(
    private readonly project: Project,
    private readonly roster: Roster,
  ) {}

  ofRole(role: Role, tasksFrom: string | undefined): readonly Clue[] {
    return cached(this.ofRoles, `${role.path}#${tasksFrom ?? ''}`, () => [...needsOfRole(role, tasksFrom), ...nameOfRole(role)]);
  }

  in(playbooks: readonly string[]): Needs {
    return cached(this.ofPlaybooks, playbooks.join('\0'), () => new Map(playbooks.flatMap((path) => this.find(path))));
  }

  private find(playbook: string): [Play, Clue[]][] {
    const calls = groupBy([...callSitesIn(this.project, playbook)].filter(isUnconditional), playOf);
    const ofCall = ({ role, tasksFrom }: CallSite): readonly Clue[] => this.ofRole(role, tasksFrom);
    return playsIn(this.project, playbook).map((play) => [
      play,
      [...needsOfPlay(this.project, play), ...(calls.get(play) ?? []).flatMap(ofCall)],
    ]);
  }

  /** The plays that need something of a machine, the narrowest first. */
  playsOn(machine: Machine, needs: Needs): Play[] {
    const size = (play: Play): number => this.roster.ofPlay(play)?.size ?? 0;
    const plays = [...needs].flatMap(([play, clues]) => (clues.length > 0 && this.roster.ofPlay(play)?.has(machine) ? [play] : []));
    return plays.sort((a, b) => size(a) - size(b));
  }
}
