# Prometheus alert rules. docs/runbook.md has an entry for each.
groups:
  - name: janusgraph-cdc
    rules:
      - alert: CdcWorkerAbsent
        expr: absent(janusgraph_cdc_ready)
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "No worker is being scraped"}
      - alert: CdcWorkerNotReady
        expr: janusgraph_cdc_ready == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "A worker has work waiting and nothing moves"}
      - alert: CdcIndexLagging
        expr: max by (keyspace, group) (janusgraph_cdc_lag_seconds) > 60
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The index is more than a minute behind the graph"}
      - alert: CdcHeartbeatSilent
        expr: max by (keyspace, group) (janusgraph_cdc_silence_seconds) > 30
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "Heartbeats do not come back from capture"}
      - alert: CdcIndexMissing
        expr: janusgraph_cdc_missing_indexes > 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "A search index was dropped"}
      - alert: CdcRepairNeeded
        expr: max by (keyspace) (janusgraph_cdc_repairs_needed) > 0
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "Changes were lost, and no repair has finished"}
      - alert: CdcDeadLetters
        expr: sum by (keyspace, group) (increase(janusgraph_cdc_dead_letters_total[15m])) > 0
        labels: {severity: warning}
        annotations: {summary: "Documents or records were set aside"}
      - alert: CdcDriftFound
        expr: sum by (keyspace, group) (increase(janusgraph_cdc_sweep_drift_total[6h])) > 0
        labels: {severity: info}
        annotations: {summary: "The sweep repaired documents that no event had named"}
      - alert: CdcCaptureAbsent
        expr: absent(janusgraph_cdc_capture_healthy) or (max_over_time(janusgraph_cdc_capture_healthy[7d]) unless janusgraph_cdc_capture_healthy)
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "A capture is no longer being scraped"}
      - alert: CdcCaptureStuck
        expr: janusgraph_cdc_capture_healthy == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "Capture cannot move the commit log"}
      - alert: CdcCaptureLagging
        expr: janusgraph_cdc_capture_lag_seconds > 60
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Capture is more than a minute behind its node"}
      - alert: CdcRawFilling
        expr: janusgraph_cdc_capture_backlog_bytes / janusgraph_cdc_capture_raw_limit_bytes > 0.25
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "Unread segments fill a quarter of cdc_raw, and when it is full Cassandra drops them"}
      - alert: CdcCaptureLostChanges
        expr: increase(janusgraph_cdc_capture_losses_total[15m]) > 0 or janusgraph_cdc_capture_kept_segments > 0
        labels: {severity: warning}
        annotations: {summary: "Capture could not deliver all of a segment"}
