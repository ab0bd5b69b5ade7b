/** A role for a manual: one task that installs what the map `pkgs` selects. `entries` are indented by eight spaces. */
export function roleWithMap(entries: string): string {
  return `
      - name: Install the packages whose conditions all hold
        package:
          name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') }}"
      #- vars/main.yml
      pkgs:${entries}`;
}
