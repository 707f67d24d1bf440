//! Atomic writes, JSON and YAML as people save them, and where the install keeps its data.
