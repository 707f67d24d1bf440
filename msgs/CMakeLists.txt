cmake_minimum_required(VERSION 3.20)
project(akbnet_msgs)

set(used_packages action_msgs geometry_msgs std_msgs)
foreach(package ament_cmake rosidl_default_generators ${used_packages})
  find_package(${package} REQUIRED)
endforeach()

file(GLOB interfaces RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES ${used_packages})

ament_export_dependencies(rosidl_default_runtime)
ament_package()
