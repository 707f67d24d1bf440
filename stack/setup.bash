# shellcheck shell=bash
# Source this to have the unpacked release on the paths of your shell and of ROS 2, with completions for `akb`.

_akb_prefix=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
export PATH=$_akb_prefix/bin:$PATH
export AMENT_PREFIX_PATH=$_akb_prefix${AMENT_PREFIX_PATH:+:$AMENT_PREFIX_PATH}
export CMAKE_PREFIX_PATH=$_akb_prefix${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
export LD_LIBRARY_PATH=$_akb_prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
PYTHONPATH=$(dirname "$(find "$_akb_prefix" -path '*-packages/akbnet_msgs' -print -quit)")${PYTHONPATH:+:$PYTHONPATH}
export PYTHONPATH
# shellcheck source=/dev/null
source "$_akb_prefix/share/bash-completion/completions/akb"
unset _akb_prefix
