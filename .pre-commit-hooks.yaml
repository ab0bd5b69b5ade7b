- id: rolecast
  name: rolecast
  description: Check Ansible roles on every operating system that they claim.
  language: node
  entry: rolecast check
  # A change to one file can break another, so the whole project is checked.
  args: [.]
  pass_filenames: false
  files: (\.(ya?ml|j2|json|ini|cfg)$|(^|/)(group_vars|host_vars|defaults|vars)/)
