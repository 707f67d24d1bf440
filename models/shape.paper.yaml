# `akb train shape --preset paper`: the schedule of AKB-48's supplement, with the PointNet++ of its pose module.
# The supplement does not give the decoder's size.
version: 1
seed: 2
schedule:
  # 100 epochs, each taken as 100,000 samples.
  steps: 625000
  batch: 16
  learning_rate: 0.001
  stepped: {factor: 0.7, every: 25000}
uses_per_scene: 8
pool: 8000
places: 800
network:
  points: 2048
  levels:
    - {centers: 512, neighbors: 32, widths: [64, 64, 128]}
    - {centers: 128, neighbors: 64, widths: [128, 128, 256]}
  attention_layers: 0
  global: [512, 1024, 256]
  dropout: 0.5
  decoder: [256, 256, 256, 256]
  categories: [box, drawer, cabinet, laptop, bin, stapler, scissors, pliers, eyeglasses, cutter, bottle, bucket, book, clip,
    lighter, stand, rigid]
