"""Our topics and their types. Names are relative, so one namespace per camera gives a multi-camera site."""

from skeleton_core.wire import messages

COLOR, COLOR_INFO = "color/image", "color/camera_info"
DEPTH, DEPTH_INFO = "depth/image", "depth/camera_info"
IMAGE_TOPICS = (COLOR, COLOR_INFO, DEPTH, DEPTH_INFO)

TYPES = {
    "skeletons": messages.SKELETONS,
    "silhouettes": messages.SILHOUETTES,
    "paused": "std_msgs/msg/Bool",
    COLOR: messages.IMAGE,
    COLOR_INFO: messages.CAMERA_INFO,
    DEPTH: messages.IMAGE,
    DEPTH_INFO: messages.CAMERA_INFO,
    "reliability": messages.RELIABILITY,
    "overlay/image": messages.IMAGE,
    "postures": messages.POSTURES,
    "actions": messages.ACTION,
    "alerts": messages.ALERT,
    "alerts/active": messages.ACTIVE_ALERTS,
    "alerts/pose": messages.POSE,
    "markers": messages.MARKERS,
    "identities": messages.IDENTITIES,
    "mobility": messages.MOBILITY,
    "/tf": messages.TRANSFORMS,
}
