fn main() {
    println!("cargo::rerun-if-env-changed=AKB_NATIVE");
    let prefix = std::env::var("AKB_NATIVE").expect("AKB_NATIVE is not set: build through ./akb, which prepares it");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{prefix}/lib");
    // librealsense needs the prefix's newer libstdc++. Unless we ask for it, ROS loads the system's first.
    println!("cargo::rustc-link-arg=-Wl,--push-state,--no-as-needed,{prefix}/lib/libstdc++.so.6,--pop-state");
    println!("cargo::rustc-link-arg={prefix}/lib/librealsense2.so");
    // It has an LZ4 and an xxHash of its own. If ours were exported they would replace those, and no .bag would play.
    println!("cargo::rustc-link-arg=-Wl,--exclude-libs,ALL");
}
