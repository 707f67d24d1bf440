//! The build script of every package that links libtorch: tch's own link arguments do not reach our binaries.

fn main() {
    println!("cargo::rerun-if-env-changed=LIBTORCH");
    let prefix = std::env::var("LIBTORCH").expect("LIBTORCH is not set: build through ./akb, which prepares it");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{prefix}/lib");
    // Nothing refers to libtorch.so by symbol, but it is what loads the CUDA back end where there is one.
    println!("cargo::rustc-link-arg=-Wl,--push-state,--no-as-needed,-ltorch,--pop-state");
}
