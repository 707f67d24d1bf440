# How shape.safetensors was trained: `akb train shape`.
version: 1
seed: 2
schedule:
  steps: 15000
  batch: 30
  learning_rate: 0.003
uses_per_scene: 12
pool: 20000
places: 160
network:
  points: 384
  levels:
    - {centers: 64, neighbors: 6, widths: [32, 64]}
    - {centers: 20, neighbors: 6, widths: [96, 96]}
  attention_layers: 2
  global: [192, 192]
  dropout: 0
  decoder: [96, 96, 96]
  categories: [box, drawer, cabinet, laptop, bin, stapler, scissors, pliers, eyeglasses, cutter, bottle, bucket, book, clip,
    lighter, stand, rigid]
