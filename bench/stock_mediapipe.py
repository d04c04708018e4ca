"""Stock MediaPipe Pose on a clip's colour images, for the baseline in bench.tracker.

This runs in an environment of its own, which has mediapipe==0.10.14 and nothing of ours. Given a clip's
folder, it prints as JSON each frame's CPU seconds and the column and row of each landmark.
"""

import json
import sys
import time
from pathlib import Path

import cv2
import mediapipe


def main(clip: Path) -> None:
    frames = []
    with mediapipe.solutions.pose.Pose() as pose:
        for path in sorted(clip.glob("color/*.jpg")):
            color = cv2.cvtColor(cv2.imread(str(path)), cv2.COLOR_BGR2RGB)
            height, width = color.shape[:2]
            start = time.process_time()
            found = pose.process(color).pose_landmarks
            seconds = time.process_time() - start
            landmarks = found and [(mark.x * width, mark.y * height) for mark in found.landmark]
            frames.append({"seconds": seconds, "landmarks": landmarks})
    json.dump(frames, sys.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
