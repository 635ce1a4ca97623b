cluster.name: testkit
node.name: node
discovery.type: single-node
network.host: 127.0.0.1
http.port: {{port}}
transport.port: {{transportPort}}
cluster.routing.allocation.disk.threshold_enabled: false
# Every new graph stores its scripts.
script.disable_max_compilations_rate: true
# It counts garbage, of which the parallel collector keeps a lot.
indices.breaker.total.use_real_memory: false
path.repo: {{dir}}/snapshots
