---
baseline_time_servers:
  - time1.example.com
  - time2.example.com
