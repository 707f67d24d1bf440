//! The changes that each step makes to a draft.

mod align;
mod joints;
mod place;
mod segment;
mod transfer;
