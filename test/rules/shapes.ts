/** A role with one task under a condition. `rest` holds further tasks or files. */
export function when(condition: string, rest = '') {
  return `- name: Probe\n  debug:\n  when: ${condition}\n${rest}`;
}

/** A role with one task that shows a text. */
export function shows(text: string, rest = '') {
  return `- name: Probe\n  debug:\n    msg: "${text}"\n${rest}`;
}

export const defaults = (text: string) => `#- defaults/main.yml\n${text}\n`;
export const on = (...hosts: string[]) => ({ hosts });

export const renders = (template: string, rest = '') =>
  `- name: Render\n  template: { src: a.j2, dest: /etc/a }\n${rest}#- templates/a.j2\n${template}\n`;

export const installs = (map: string) => `- name: Install
  package:
    name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') | list }}"
#- vars/main.yml
pkgs:
${map}
`;
