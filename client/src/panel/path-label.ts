import type { PlanView } from '../../../server/src/ide/panel/messages';

/** `vars/main.yml` in the role that is planned, and `roles/common/vars/main.yml` in any other. */
export function pathLabel(path: string, { root, target }: Pick<PlanView, 'root' | 'target'>): string {
  const base = [target, root].find((folder) => path.startsWith(`${folder}/`));
  return base === undefined ? path.split('/').slice(-3).join('/') : path.slice(base.length + 1);
}
