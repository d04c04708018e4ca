"""Publishes an empty room as realsense2_camera does: reliably, with the transport that it is started with.

Usage: stand_in_driver.py PREFIX WIDTH HEIGHT HZ
"""

import sys
import time
from contextlib import suppress

import rclpy
from rclpy.serialization import serialize_message
from sensor_msgs.msg import CameraInfo, Image

prefix, (width, height, rate) = sys.argv[1], map(int, sys.argv[2:5])
lens = [0.8 * width, 0, width / 2, 0, 0.8 * width, height / 2, 0, 0, 1]
messages = {
    "color/camera_info": CameraInfo(width=width, height=height, k=list(map(float, lens))),
    "color/image_raw": Image(encoding="rgb8", step=3 * width, data=b"\x5a" * (3 * width * height)),
    "aligned_depth_to_color/image_raw": Image(
        encoding="16UC1", step=2 * width, data=b"\xb8\x0b" * (width * height)
    ),
}
rclpy.init()
node = rclpy.create_node("stand_in_driver")
publishers = {
    name: node.create_publisher(type(one), f"{prefix}/{name}", 10) for name, one in messages.items()
}
with suppress(KeyboardInterrupt):
    while rclpy.ok():
        stamp = node.get_clock().now().to_msg()
        for name, message in messages.items():
            message.width, message.height, message.header.stamp = width, height, stamp
            publishers[name].publish(serialize_message(message))
        time.sleep(1 / rate - time.monotonic() % (1 / rate))
