# How pose.safetensors was trained: `akb train pose`.
version: 1
seed: 0
schedule:
  steps: 16000
  batch: 80
  learning_rate: 0.003
uses_per_scene: 8
pool: 20000
squared_losses: false
network:
  points: 1024
  voters: 128
  fine: {centers: 128, neighbors: 12, widths: [32, 64]}
  coarse: {centers: 32, neighbors: 8, widths: [96, 128]}
  global: []
  attention_layers: 4
  attention_heads: 4
  propagation: [[], [128, 128], []]
  dropout: 0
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
