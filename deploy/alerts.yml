# Prometheus rules for workers that are scraped as the job `socialtl`. The thresholds are starting points.
groups:
  - name: socialtl
    rules:
      - alert: SocialtlNoWorker
        expr: absent(up{job="socialtl"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "No worker answers, so takedowns do not reach the timelines."}
      - alert: SocialtlWorkerDown
        expr: up{job="socialtl"} == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The worker {{ $labels.instance }} does not answer."}
      # A worker starts over inside its process, so the process's start time does not show it.
      - alert: SocialtlStartingOver
        expr: changes(socialtl_entries_created[30m]) >= 3
        labels: {severity: warning}
        annotations: {summary: "The worker {{ $labels.instance }} keeps starting over. Its log says why."}
      # Every worker reports the lag of all of them.
      - alert: SocialtlLagging
        expr: max by (topic) (socialtl_lag_messages) > 1000
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The workers are behind on {{ $labels.topic }}."}
      - alert: SocialtlDeadLetters
        expr: sum(increase(socialtl_dead_letters_total[1h])) > 0
        labels: {severity: warning}
        annotations: {summary: "Records were refused. Run `socialtl dead-letters`."}
      - alert: SocialtlFailedDays
        expr: sum(increase(socialtl_failed_days_total[1h])) > 0
        labels: {severity: critical}
        annotations: {summary: "A day could not be computed. The workers' logs name it."}
      - alert: SocialtlSlowDays
        expr: histogram_quantile(0.9, sum by (le) (rate(socialtl_day_seconds_bucket[30m]))) > 15
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Days are slow to compute, and a takedown waits for the day in hand."}
      - alert: SocialtlCommentsWaiting
        expr: sum(socialtl_waiting_comments) > 10000
        for: 1h
        labels: {severity: warning}
        annotations: {summary: "Many comments name articles that have not come. Check their ids."}
      - alert: SocialtlNoNewEntries
        expr: time() - (max(socialtl_newest_entry_timestamp_seconds) > 0) > 24 * 3600
        labels: {severity: warning}
        annotations: {summary: "No entry has changed for a day. Check the feeds and the events."}
