# For `promtool test rules`.
rule_files: [../../../../docker/monitoring/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a change of leader is quiet, and does not restart the wait for what was wrong before it
    interval: 1m
    input_series:
      - {series: 'braid_coordinator_leader{instance="a"}', values: 1x9 0x10}
      - {series: 'braid_coordinator_leader{instance="b"}', values: 0x9 1x10}
      - {series: 'braid_cluster_problems{instance="a"}', values: 1x9 stale}
      - {series: 'braid_cluster_problems{instance="b"}', values: _x10 1x10}
    promql_expr_test:
      - expr: count by (alertname) (count_over_time(ALERTS{alertstate="firing"}[16m]))
        eval_time: 16m
        exp_samples: [{labels: '{alertname="BraidUnhealthy"}', value: 1}]

  - name: an old loss is quiet
    interval: 1m
    input_series:
      - {series: braid_cluster_notices, values: 1x90}
    alert_rule_test:
      - {alertname: BraidRecordsLost, eval_time: 90m, exp_alerts: []}

  - name: every alert fires when its trouble lasts
    interval: 1m
    input_series:
      - {series: braid_coordinator_leader, values: 0x40}
      - {series: braid_cluster_problems, values: 1x40}
      - {series: braid_cluster_notices, values: 1x40}
      - {series: 'up{job="braid"}', values: 0x40}
      - {series: braid_cluster_under_replicated_segments, values: 3x40}
      - {series: braid_coordinator_failovers_total, values: 0+1x40}
      - {series: braid_backup_free_bytes, values: 10x40}
      - {series: braid_backup_used_bytes, values: 90x40}
      - {series: 'braid_broker_produce_seconds_bucket{le="1.0"}', values: 0+90x40}
      - {series: 'braid_broker_produce_seconds_bucket{le="2.5"}', values: 0+100x40}
      - {series: 'braid_broker_produce_seconds_bucket{le="+Inf"}', values: 0+100x40}
      - {series: 'jvm_gc_live_data_size_bytes{job="braid"}', values: 90x40}
      - {series: 'jvm_gc_max_data_size_bytes{job="braid"}', values: 100x40}
      - {series: braid_coordinator_oldest_transaction_seconds, values: 0+60x40}
      - {series: 'braid_cluster_consumer_group_lag_records{consumer_group="growing"}', values: 0+10000x40}
      - {series: 'braid_cluster_consumer_group_lag_records{consumer_group="steady"}', values: 5000000x40}
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples: [{labels: '{}', value: 11}]
