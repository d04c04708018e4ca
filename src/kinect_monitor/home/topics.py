"""One camera's names on the broker."""

from dataclasses import dataclass

HOME_ASSISTANT_STATUS = "homeassistant/status"
ONLINE, OFFLINE = "online", "offline"
ANYONE, REPLAYED = "anyone", "replay"  # whose mobility it is, besides each person's alias


@dataclass(frozen=True)
class Topics:
    """`topics / "state"` is that topic's full name."""

    namespace: str

    @property
    def camera(self) -> str:
        return self.namespace.strip("/") or "camera"

    @property
    def title(self) -> str:
        return self.camera.replace("/", " ").replace("_", " ").strip().capitalize()

    def __truediv__(self, name: str) -> str:
        return f"kinect_monitor/{self.camera}/{name}"

    def mobility(self, whose: str, kind: str) -> str:
        return self / f"mobility/{whose}/{kind}"

    def device(self, whose: str = ANYONE) -> str:
        """The id of the camera's own device, or of that for one person's mobility."""
        camera = f"kinect_monitor_{self.camera.replace('/', '-')}"
        return camera if whose == ANYONE else f"{camera}--{whose}"

    def discovery(self, whose: str = ANYONE) -> str:
        return f"homeassistant/device/{self.device(whose)}/config"
