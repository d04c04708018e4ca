cmake_minimum_required(VERSION 3.16)
project(kinect_monitor NONE)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)

get_filename_component(root ${PROJECT_SOURCE_DIR}/../.. ABSOLUTE)

# The source tree links to config/ and the message definitions; the installed package gets copies.
ament_get_python_install_dir(python_dir)
install(DIRECTORY ${root}/src/ DESTINATION ${python_dir}
        PATTERN __pycache__ EXCLUDE PATTERN config EXCLUDE PATTERN msg EXCLUDE)
install(DIRECTORY ${root}/config ${root}/ros/kinect_monitor_msgs/msg DESTINATION ${python_dir}/skeleton_core)
install(DIRECTORY ${root}/config ${root}/home_assistant ${root}/launch DESTINATION share/${PROJECT_NAME})

# One executable per node, and `monitor` for all four in one process.
foreach(executable kinect_bridge joint_reliability posture_classifier gait_identifier hri_publisher mqtt_publisher monitor)
  install(PROGRAMS start_node.py DESTINATION lib/${PROJECT_NAME} RENAME ${executable})
endforeach()

ament_environment_hooks(pythonpath.dsv.in)
ament_package()
