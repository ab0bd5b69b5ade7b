---
baseline_chrony_config: /etc/chrony.conf
baseline_chrony_service: chronyd
