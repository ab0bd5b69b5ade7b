export const HELP = `Rolecast shows what an Ansible role does on each operating system, without running it.

  rolecast init   [PATH]   [-i INVENTORY] [--facts DIR]     finds the project's systems, and writes .rolecast.yml
  rolecast check  PATH...  [SCENARIO] [--format text|json|sarif|github|gitlab] [--fail-on error|warning|hint]
                  [--coverage] [--all-hints] [--fix [--unsafe-fixes]] [--baseline FILE] [--write-baseline] | --explain RULE
  rolecast plan   PATH     [SCENARIO] [--format text|json|markdown] [--differences] [--explain NAME]
  rolecast render PATH     [SCENARIO] [--dest GLOB] [--out DIR [--with-secrets]] [--format text|json]

  rolecast diff   PATH     [SCENARIO] [--format text|json|markdown]
                  --base GIT_REF | --other PATH [--other-tasks-from FILE] | --host A --other-host B | --ansible A --other-ansible B
  rolecast test   [PATH]   [--filter NAME] [--format text|json|junit]
  rolecast cover  PATH     [SCENARIO] [--format text|json]

  rolecast eval   SOURCE   [SCENARIO] [--when] | --jsonl
  rolecast hosts  [--format text|json]
  rolecast index  update [--host ID]... [--mirror URL] [--epel-mirror URL] [--project-repositories]     uses the network
  rolecast index  add --host ID [--extra] FILE... | list | remove --host ID
  rolecast lsp    --stdio

PATH is a role's folder or a playbook. check also takes a file or any folder, and diff a project's folder, except with --other.

SCENARIO:
  --host ID|FILE.json|all   repeatable; a glob such as 'debian-*' works too. FILE is the output of "ansible HOST -m setup"
  --group NAME              repeatable; the groups that the simulated host is in
  -e KEY=VALUE|@FILE|JSON   repeatable; extra vars
  -i INVENTORY              repeatable; groups, group_vars and host_vars
  -l, --limit PATTERN       those machines of the inventory, each with its own groups, variables and system
  --as NAME                 the host of the inventory that the simulated host stands for
  --tasks-from FILE         a role's other entry point
  --alone                   the role by itself, not as the project calls it
  --call-site FILE:LINE     the role as it is called there
  --vars-from ROLE          repeatable; another role whose defaults and vars are in scope
  --tags, --skip-tags       as for ansible-playbook
  --selinux enforcing|permissive|disabled
  --arch NAME               x86_64, aarch64...
  --ansible VERSION         whose semantics apply: 2.14 to 2.22
  --assume 'CONDITION[=false]'   repeatable; the outcome of a condition that only a real run knows
  --result NAME=OUTPUT      repeatable; the result of the task with that name or register, also as NAME={rc: 1}
  --scenario NAME           a scenario of .rolecast.yml

Exit status: 0; 1 for a finding, a difference or a failed expectation; 2 for a wrong call, unreadable input or a rule that failed.
`;
