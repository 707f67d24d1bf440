# How physics.safetensors was trained: `akb train physics`.
version: 1
seed: 1
schedule:
  steps: 1200
  batch: 256
  learning_rate: 0.002
scenes: 20000
width: 64
