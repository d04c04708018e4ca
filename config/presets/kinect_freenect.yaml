# Kinect v1 through JaideepChouhan/kinect_ros2. Its depth/image_raw is disparity; the metres are not registered.
color: camera/rgb/image_raw
color_info: camera/rgb/camera_info
depth: camera/depth/image_meters
depth_info: camera/depth/camera_info
depth_to_color: [-0.025, 0.0, 0.0]
