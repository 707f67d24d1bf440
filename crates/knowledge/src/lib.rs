//! The object knowledge base: URDF files, public data sets, checks and shape analysis.

pub mod analysis;
mod check;
mod finding;
mod fit;
mod folder;
mod import;
pub mod urdf;

pub use check::check;
pub use finding::Finding;
pub use folder::{FILE_NAME, Found, file_stem, find_objects, path_in};
pub use import::{ImportOptions, import};

#[cfg(test)]
mod tests;
