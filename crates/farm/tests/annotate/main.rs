//! Tests of the installed `akb annotate`, most of them in Chromium. Run them with `./akb test`.

mod browser;
mod harness;
mod scans;
mod server;
