# How pose.safetensors was trained: `akb train pose`.
version: 1
seed: 0
schedule:
  steps: 30000
  batch: 32
  learning_rate: 0.003
uses_per_scene: 8
pool: 40000
network:
  points: 1024
  fine: {centers: 128, neighbors: 12, widths: [32, 64]}
  coarse: {centers: 32, neighbors: 8, widths: [96, 128]}
  attention_layers: 3
  attention_heads: 4
  vote_width: 128
  parts: 2
  categories:
    - {name: box, part: lid}
    - {name: drawer, part: drawer}
