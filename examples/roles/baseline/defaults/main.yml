---
# Install security updates without being asked.
baseline_auto_updates: true

# Install tcpdump and strace.
baseline_debug_tools: false

baseline_time_servers:
  - pool.ntp.org

# Let upgrade.yml restart a server.
baseline_allow_reboot: false
