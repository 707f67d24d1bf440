# How policy.safetensors was trained: `akb train policy`.
version: 1
seed: 0
steps: 160000
validate_every: 20000
validation_episodes: 100
perception_error: {angle_deg: 3.0, distance_m: 0.005}
trainer:
  updates_per_step: 0.3
  warm_up_episodes: 300
  scripted_share: 0.15
  scripted_noise: 0.3
  hindsight_share: 0.6
  replay_steps: 1000000
  learner:
    algorithm: {name: tqc, quantiles: 25, dropped: 2}
    hidden: [128, 128, 128]
    batch: 256
    learning_rate: 0.001
    discount: 0.98
    target_rate: 0.01
    initial_temperature: 0.05
