cmake_minimum_required(VERSION 3.20)
project(akbnet NONE)

find_package(ament_cmake REQUIRED)

# Through symbolic links too: this folder may be linked into a workspace without the rest of the checkout.
file(REAL_PATH "${PROJECT_SOURCE_DIR}" nodes)
cmake_path(GET nodes PARENT_PATH checkout)

add_custom_target(programs ALL COMMAND "${checkout}/stack/colcon-build" "${PROJECT_BINARY_DIR}" USES_TERMINAL VERBATIM)
install(DIRECTORY "${PROJECT_BINARY_DIR}/bin" "${PROJECT_BINARY_DIR}/lib" "${PROJECT_BINARY_DIR}/opt"
  "${PROJECT_BINARY_DIR}/share" DESTINATION . USE_SOURCE_PERMISSIONS)
install(DIRECTORY "${checkout}/launch" "${checkout}/models" "${checkout}/urdf" DESTINATION share/${PROJECT_NAME})
ament_environment_hooks("${checkout}/stack/completions-hook.bash")

ament_package()
