# For `promtool test rules`.
rule_files: [../../deploy/alerts.yml]
evaluation_interval: 5m
tests:
  - name: a healthy worker
    interval: 5m
    input_series:
      - {series: 'up{job="socialtl"}', values: 1x300}
      - {series: socialtl_entries_created, values: 7x300}
      - {series: 'socialtl_lag_messages{topic="t"}', values: 20x300}
      - {series: socialtl_dead_letters_total, values: 3x300}
      - {series: socialtl_failed_days_total, values: 0x300}
      - {series: 'socialtl_day_seconds_bucket{le="1"}', values: 0+1x300}
      - {series: 'socialtl_day_seconds_bucket{le="+Inf"}', values: 0+1x300}
      - {series: socialtl_waiting_comments, values: 50x300}
      - {series: socialtl_newest_entry_timestamp_seconds, values: 0x300} # it has never had an entry
    promql_expr_test:
      - {expr: ALERTS, eval_time: 25h, exp_samples: []}
  - name: everything wrong
    interval: 5m
    input_series:
      - {series: 'up{job="socialtl"}', values: 0x300}
      - {series: socialtl_entries_created, values: 0+1x300}
      - {series: 'socialtl_lag_messages{topic="t"}', values: 5000x300}
      - {series: socialtl_dead_letters_total, values: 0+1x300}
      - {series: socialtl_failed_days_total, values: 0+1x300}
      - {series: 'socialtl_day_seconds_bucket{le="15"}', values: 0x300}
      - {series: 'socialtl_day_seconds_bucket{le="60"}', values: 0+1x300}
      - {series: 'socialtl_day_seconds_bucket{le="+Inf"}', values: 0+1x300}
      - {series: socialtl_waiting_comments, values: 50000x300}
      - {series: socialtl_newest_entry_timestamp_seconds, values: 1x300}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertstate="firing"})', eval_time: 25h, exp_samples: [{labels: "{}", value: 9}]}
