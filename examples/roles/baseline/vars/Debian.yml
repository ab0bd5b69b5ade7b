---
baseline_chrony_config: /etc/chrony/chrony.conf
baseline_chrony_service: chrony
