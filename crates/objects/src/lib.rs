//! Articulated objects: the model, the estimate, mass properties and generators.
