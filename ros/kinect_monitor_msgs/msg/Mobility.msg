# A walk, or a rise from a chair, that a body has just finished. A figure that was not measured is NaN.

std_msgs/Header header         # The frame in which it was found to be over.
string kind                    # walk or rise.
int64 body_id                  # As in the Skeletons or Silhouettes message.
string person                  # The name in the gallery; empty if unknown.
string seen_as                 # skeleton, or silhouette, which tells no cadence and no stride length.
builtin_interfaces/Time start  # Stamp of its first frame.
builtin_interfaces/Time end    # Stamp of its last frame.
float32 duration               # Seconds.
float32 distance               # Metres walked.
float32 speed                  # Metres a second.
float32 cadence                # Steps a minute.
float32 stride_length          # Metres covered in two steps.
