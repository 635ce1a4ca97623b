cluster_name: testkit
num_tokens: 1
initial_token: "{{token}}"
auto_bootstrap: false
partitioner: org.apache.cassandra.dht.Murmur3Partitioner
endpoint_snitch: SimpleSnitch
listen_address: {{host}}
rpc_address: {{host}}
storage_port: {{storagePort}}
native_transport_port: {{port}}
seed_provider:
  - class_name: org.apache.cassandra.locator.SimpleSeedProvider
    parameters:
      - seeds: "{{seeds}}"

# As docs/setup.md has them.
cdc_enabled: true
cdc_raw_directory: '{{dir}}/cdc_raw'
cdc_block_writes: false
cdc_on_repair_enabled: false
commitlog_sync: periodic
commitlog_sync_period: 100ms
periodic_commitlog_sync_lag_block: 15s

auto_snapshot: false
# Every server shares the machine's few cores with the tests.
read_request_timeout: 10s
write_request_timeout: 10s
