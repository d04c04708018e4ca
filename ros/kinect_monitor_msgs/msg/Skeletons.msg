# Every body in one camera frame. An empty room is a message without bodies.
# Arrays are flat and row-major. B is the number of bodies, and the 20 joints are, in order:
#   hip_center spine shoulder_center head shoulder_left elbow_left wrist_left hand_left
#   shoulder_right elbow_right wrist_right hand_right hip_left knee_left ankle_left foot_left
#   hip_right knee_right ankle_right foot_right
# Left is the person's own left.

std_msgs/Header header  # When the frame was taken, and the depth lens's optical frame (x right, y down, z forward).
int64[] body_ids        # B distinct, temporary ids that belong to the tracker.
float32[] positions     # B x 20 x 3, metres in header.frame_id. A missing joint is NaN.
float32[] confidence    # B x 20, the tracker's own, 0 (missing) to 1. Empty if the tracker has none.
float32[] color_pixels  # B x 20 x 2, column and row in color/image. Empty without that image.
float32[] depth_pixels  # B x 20 x 2, column and row in depth/image. Empty without that image.
float64[12] floor       # 3 x 4 rotation and translation (metres) from header.frame_id to a z-up frame on the floor.
bool floor_known        # False while `floor` is a guess. All zeros stand for a level camera.
bool has_color          # A color/image with this stamp goes with the frame.
bool has_depth          # A depth/image with this stamp goes with the frame.
bool ends_recording     # The last frame of a replay or of its loop. Silence is then no fault, and what follows starts afresh.
