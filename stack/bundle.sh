# shellcheck shell=bash
# Makes an installed prefix independent of the cache, and so of the user who built it and of where it lies.

patchelf=$cache/patchelf

# copy_libraries FROM_FOLDER TO_FOLDER FILE...: those that the files load from there.
copy_libraries() {
  local library
  mkdir -p "$2"
  while read -r library; do
    if [[ $library == "$1"/* ]]; then cp --dereference --update "$library" "$2"; fi
  done < <(ldd "${@:3}" | sed -n 's/.* => \(.*\) (0x.*/\1/p' | sort -u)
}

# list_licences CONDA_PREFIX
list_licences() {
  local record
  for record in "$1"/conda-meta/*.json; do
    echo "$(basename "$record" .json): $(sed -n 's/^ *"license": "\(.*\)".*/\1/p' "$record")"
  done
}

# bundle_native PREFIX [RELATIVE_FOLDER]: the programs then also look for libraries in that folder of the prefix.
# shellcheck disable=SC2016 # $ORIGIN is for the loader.
bundle_native() {
  local program search='$ORIGIN/../../opt/native:$ORIGIN/..'${2:+':$ORIGIN/../../'$2}
  once "$patchelf.done" patchelf conda_prefix "$patchelf" patchelf
  copy_libraries "$native" "$1/opt/native" "$1"/lib/akbnet/*
  # MKL loads the one for the processor by itself.
  cp --update "$native"/lib/libmkl_{,vml_}{def,mc3,avx*}.so.* "$native"/lib/libmkl_vml_cmpt.so.* "$1/opt/native"
  list_licences "$native" >"$1/opt/native/PACKAGES"
  # A libtorch of the user's own stays where it is.
  [[ $LIBTORCH == "$native" ]] || search=$LIBTORCH/lib:$search
  for program in "$1"/lib/akbnet/*; do
    # Unlike a RUNPATH, an RPATH also holds for the libraries that ROS loads later.
    "$patchelf/bin/patchelf" --force-rpath --set-rpath "$search" "$program"
  done
}

# bundle_ros PREFIX: the private ROS 2, and a Python for its rclpy.
# shellcheck disable=SC2154 # Its caller has sourced ros.sh.
bundle_ros() {
  local python=$1/opt/python
  mkdir -p "$1/opt/ros" "$python"/{bin,lib}
  tar -C "$ros" -c --dereference --exclude={__pycache__,pip,'pip-*'} lib share | tar -C "$1/opt/ros" -x
  tar -C "$ros_tools" -c --exclude={__pycache__,site-packages,idlelib,ensurepip,'config-3*'} lib/python3.11 |
    tar -C "$python" -x
  cp "$ros_tools/bin/python3.11" "$python/bin/python3"
  copy_libraries "$ros_tools" "$python/lib" "$ros_tools"/lib/python3.11/lib-dynload/*.so
  list_licences "$ros_tools" >"$python/PACKAGES"
}
