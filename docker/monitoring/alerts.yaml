# What to alert on. docs/operations.md says what to do about each.
groups:
  - name: braid
    rules:
      - alert: BraidNoLeader
        expr: absent(braid_coordinator_leader == 1)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No coordinator leads the cluster.
      - alert: BraidUnhealthy
        expr: max(braid_cluster_problems) > 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: The cluster has problems that have not mended themselves. `braid cluster status` names them.
      # A notice stays for good, so this fires for the hour after there is one more.
      - alert: BraidRecordsLost
        expr: max(braid_cluster_notices) > (max(max_over_time(braid_cluster_notices[1h] offset 1h)) or vector(0))
        labels: {severity: critical}
        annotations:
          summary: Records may have been lost. `braid cluster status` names the logs.
      - alert: BraidNodeDown
        expr: up{job="braid"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer."
      - alert: BraidUnderReplicated
        expr: max(braid_cluster_under_replicated_segments) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} segments have too few copies."
      - alert: BraidRepeatedFailovers
        expr: sum(increase(braid_coordinator_failovers_total[15m])) > 5
        labels: {severity: warning}
        annotations:
          summary: Nodes keep being taken for dead.
      - alert: BraidDiskFilling
        expr: braid_backup_free_bytes / (braid_backup_free_bytes + braid_backup_used_bytes) < 0.15
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has {{ $value | humanizePercentage }} of its room left."
      - alert: BraidSlowWrites
        expr: histogram_quantile(0.99, sum by (instance, le) (rate(braid_broker_produce_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One write in a hundred takes over a second on {{ $labels.instance }}.
      - alert: BraidHeapFull
        expr: jvm_gc_live_data_size_bytes{job="braid"} / jvm_gc_max_data_size_bytes{job="braid"} > 0.8
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Live data takes {{ $value | humanizePercentage }} of the heap on {{ $labels.instance }}.
      - alert: BraidOldTransaction
        expr: max(braid_coordinator_oldest_transaction_seconds) > 1800
        labels: {severity: warning}
        annotations:
          summary: A transaction has been undecided for {{ $value | humanizeDuration }}, and holds consumers back.
      - alert: BraidConsumersFallingBehind
        expr: max by (consumer_group) (braid_cluster_consumer_group_lag_records) > max by (consumer_group) (braid_cluster_consumer_group_lag_records offset 15m) + 100000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The lag of {{ $labels.consumer_group }} keeps growing, and is {{ $value | humanize }} records.
