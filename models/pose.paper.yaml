# `akb train pose --preset paper`: the sizes, losses and schedule of AKB-48's supplement.
version: 1
seed: 0
schedule:
  # 50 epochs, each taken as 100,000 samples.
  steps: 312500
  batch: 16
  learning_rate: 0.001
  stepped: {factor: 0.7, every: 12500}
uses_per_scene: 8
pool: 8000
squared_losses: true
network:
  points: 2048
  voters: 2048
  fine: {centers: 512, neighbors: 32, widths: [64, 64, 128]}
  coarse: {centers: 128, neighbors: 64, widths: [128, 128, 256]}
  global: [256, 512, 1024]
  attention_layers: 0
  attention_heads: 1
  propagation: [[256, 256], [256, 128], [128, 128, 128, 128]]
  dropout: 0.5
  categories:
    - {name: box, part: lid, joints: 1}
    - {name: drawer, part: drawer, joints: 4}
    - {name: cabinet, part: door, joints: 4}
    - {name: laptop, part: screen, joints: 1}
    - {name: bin, part: lid, joints: 2}
    - {name: stapler, part: arm, joints: 2}
    - {name: scissors, part: blade, joints: 1}
    - {name: pliers, part: lever, joints: 1}
    - {name: eyeglasses, part: temple, joints: 2}
    - {name: cutter, part: blade, joints: 1}
    - {name: bottle, part: cap, joints: 1}
    - {name: bucket, part: handle, joints: 1}
    - {name: book, part: cover, joints: 1}
    - {name: clip, part: lever, joints: 1}
    - {name: lighter, part: cap, joints: 1}
    - {name: stand, part: arm, joints: 2}
    - {name: object, part: part, joints: 4}
