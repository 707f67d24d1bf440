//! Overlays, plots and animations.
