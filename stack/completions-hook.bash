# shellcheck shell=bash
# Sourced by a colcon workspace's setup.bash.
# shellcheck source=/dev/null
source "$(dirname "${BASH_SOURCE[0]}")/../../bash-completion/completions/akb"
