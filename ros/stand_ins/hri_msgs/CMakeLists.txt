cmake_minimum_required(VERSION 3.16)
project(hri_msgs)

find_package(ament_cmake REQUIRED)
find_package(std_msgs REQUIRED)
find_package(rosidl_default_generators REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME} msg/BodyPosture.msg msg/IdsList.msg msg/IdsMatch.msg DEPENDENCIES std_msgs)
ament_package()
