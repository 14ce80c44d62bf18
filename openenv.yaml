spec_version: 1
name: dataclaw-cleaning
version: 0.1.0
type: space
runtime: fastapi
app: pytest_dataclaw.serve.asgi:app
port: 7860
validation:
  # A step earns the change in the grade. `submit` earns the grade, clamped to 0.01 to 0.99.
  reward: {range: [-1, 1], oracle_tolerance: 0.01, floor_margin: 0.9}
  resources: {cpu: 1, memory_mb: 1024, disk_mb: 2048, episode_timeout_s: 3600}
  network: {mode: no-network}
  capabilities: {verifier: {kind: reward_channel}}
  types: {tags: [data-cleaning]}
