global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  # The dashboard and the alerts know the nodes by this name.
  - job_name: braid
    file_sd_configs:
      - files: [targets.yaml]
