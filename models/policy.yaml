# How tqc.safetensors and sac.safetensors were trained: see policy.md.
version: 1
seed: 0
steps: 36000
validate_every: 4000
validation_episodes: 60
cases: 300
perception_error: {angle_deg: 2.0, grasp_m: 0.0015, hinge_m: 0.006, physics: 0.7}
trainer:
  updates_per_step: 0.3
  warm_up_episodes: 60
  scripted_share: 0.15
  scripted_noise: 0.3
  hindsight_share: 0.8
  replay_steps: 1000000
  learner:
    algorithm: {name: tqc, quantiles: 25, dropped: 2}
    hidden: [64, 64, 64]
    batch: 128
    learning_rate: 0.0015
    discount: 0.97
    target_rate: 0.02
    initial_temperature: 0.05
    imitation: 4.0
