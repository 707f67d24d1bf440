# `akb train policy --preset paper`: the AKB-48 paper's optimiser, batch, depth, length and evaluations, with no script.
# What it does not state is as in Stable-Baselines3.
version: 1
seed: 0
steps: 1000000
validate_every: 1000
validation_episodes: 20
cases: 2000
perception_error: {angle_deg: 0.0, grasp_m: 0.0, hinge_m: 0.0, physics: 0.0}
trainer:
  updates_per_step: 1.0
  warm_up_episodes: 0
  scripted_share: 0.0
  scripted_noise: 0.0
  hindsight_share: 0.8
  replay_steps: 1000000
  learner:
    algorithm: {name: tqc, quantiles: 25, dropped: 2}
    hidden: [256, 256, 256]
    batch: 512
    learning_rate: 0.001
    discount: 0.99
    target_rate: 0.005
    initial_temperature: 1.0
    imitation: 0.0
