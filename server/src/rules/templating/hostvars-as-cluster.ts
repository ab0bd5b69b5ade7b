import type { Rule } from '../engine/rule';
import { finderOf } from '../expressions/subexpressions';
import { listUsesIn } from './list-uses';

const hostvarsIn = finderOf(['name'], ({ name }) => name === 'hostvars');

const MESSAGE =
  '`hostvars` has every host of the inventory, `localhost` and unrelated ones too. If only some are meant, name their group, or use `ansible_play_hosts_all`.';

export const hostvarsAsCluster: Rule = {
  id: 'hostvars-as-cluster',
  manual: {
    summary: 'The keys of `hostvars` stand in for the hosts of a cluster.',
    why: '`hostvars` has every host of the inventory: `localhost`, a bastion, other clusters. A count or a check over them is right only until someone adds such a host.',
    falseAlarms: 'A task that really is about the whole inventory, such as writing `/etc/hosts`.',
    bad: `
      - name: Name the hosts that are left out
        debug:
          msg: "{{ hostvars.keys() | difference(ansible_play_hosts_all) }}"`,
    good: `
      - name: Name the hosts that are left out
        debug:
          msg: "{{ groups.get('cluster', []) | difference(ansible_play_hosts_all) }}"`,
  },
  checkFile({ sites, report }) {
    for (const expr of sites.find(hostvarsIn)) {
      const { site, node, parent } = expr;
      const isListed = parent?.kind === 'attribute' && /^(keys|items|values)$/.test(parent.name) && expr.at(parent).parent?.kind === 'call';
      if (isListed || listUsesIn(site).some((use) => use.expr.node === node && !use.attribute && use.by !== 'loop'))
        report({ location: expr.location, severity: 'hint', message: MESSAGE });
    }
  },
};
