# An alert is published when it is raised, and with the same id when it is cleared. While nobody sees the person
# of a critical alert, it is also published again now and then, still in the state raised.

int64 NO_BODY=-1

std_msgs/Header header               # The frame in which it took this state.
string id                            # The same from raising to clearing, also across restarts.
string kind                          # Such as fall, lying or sensor_lost; the manual lists them all.
string severity                      # info, warning or critical.
string state                         # raised or cleared.
int64 body_id                        # As in the Skeletons or Silhouettes message, or NO_BODY.
string person                        # The name in the gallery; empty if unknown.
builtin_interfaces/Time start        # Stamp of the frame in which the condition began.
builtin_interfaces/Time raised       # Stamp of the frame in which it became an alert.
string message                       # A sentence for people.
string reason                        # Why it cleared: recovered, gone, acknowledged, ended or restarted.
geometry_msgs/PointStamped position  # Where the person was last seen. Its frame_id is empty if there is no place.
string camera                        # The namespace of the nodes, such as /hall.
