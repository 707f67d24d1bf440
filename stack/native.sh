# shellcheck shell=bash
# libtorch and librealsense, and the libclang that r2r's bindings are generated with. Programs find the libraries
# by rpath. Nothing here goes on a search path, so it cannot shadow the user's own ROS or Python.

native=$cache/native
native_packages=('libtorch=2.13.0=cpu_mkl*' 'librealsense=2.56.5')
clang=$cache/clang
clang_packages=('libclang=20.*' clang-20)

install_native() {
  say "installing libtorch and librealsense into $native (once)"
  conda_prefix "$native" "${native_packages[@]}"
}

install_clang() {
  say "installing libclang into $clang (once)"
  conda_prefix "$clang" "${clang_packages[@]}"
}

use_native() {
  once "$native.done" "${native_packages[*]}" install_native
  once "$clang.done" "${clang_packages[*]}" install_clang
  export AKB_NATIVE=$native LIBTORCH=${LIBTORCH:-$native}
  export LIBCLANG_PATH=$clang/lib CLANG_PATH=$clang/bin/clang-20
}
