"""Where the broker is. No error here repeats the URL, in which somebody may have put a password."""

import ssl
import stat
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from platformdirs import user_config_path

from skeleton_core.errors import InputError

PORTS = {"mqtt": 1883, "mqtts": 8883}
OPTIONS = {"password_file", "ca_file"}
_FORM = "mqtt://[USER@]HOST[:PORT], or mqtts:// for TLS, with ?password_file=PATH&ca_file=PATH if needed"


@dataclass(frozen=True)
class Broker:
    """An MQTT broker, and how to log in to it."""

    host: str
    port: int
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    tls: ssl.SSLContext | None = None

    @property
    def address(self) -> str:
        return f"{self.host}:{self.port}"

    @classmethod
    def from_url(cls, url: str) -> "Broker":
        """This reads the files that the URL names, and opens no connection."""
        _refuse_password(url)
        try:
            parts = urlsplit(url)
            host, port = parts.hostname, parts.port or PORTS.get(parts.scheme)
            options = dict(parse_qsl(parts.query, strict_parsing=True))
            left_over = parts.path.strip("/") or parts.fragment or options.keys() - OPTIONS
            if left_over or parts.scheme not in PORTS or not (host and port and host.encode("idna")):
                raise ValueError
        except ValueError:
            raise InputError(f"The MQTT URL is malformed; give {_FORM}.") from None
        user = unquote(parts.username) if parts.username else None
        if "password_file" in options and not user:
            raise InputError("The MQTT URL has a password_file but no user; give mqtt://USER@HOST.")
        if "ca_file" in options and parts.scheme != "mqtts":
            raise InputError("The MQTT URL has a ca_file but no TLS; begin it with mqtts://.")
        password = _password(options.get("password_file")) if user else None
        tls = _tls(options.get("ca_file")) if parts.scheme == "mqtts" else None
        return cls(host, port, user, password, tls)


def usual_password_file() -> Path:
    return user_config_path("kinect-monitor") / "mqtt-password"


def _refuse_password(url: str) -> None:
    login = url.split("://", 1)[-1].rpartition("@")[0]
    if ":" in unquote(login) or "password=" in url.lower():
        raise InputError(
            "The MQTT URL holds a password, which every user can read in the process list; change that "
            f"password, put the new one in {usual_password_file()} (chmod 600), and give mqtt://USER@HOST."
        )


def _password(named: str | None) -> str | None:
    path = Path(named).expanduser() if named else usual_password_file()
    if not (named or path.exists()):
        return None
    try:
        if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
            raise InputError(f"Other users can read the MQTT password; run chmod 600 {path}.")
        return path.read_text().rstrip("\r\n")
    except (OSError, UnicodeError):
        which = "The URL's password_file" if named else path
        raise InputError(f"{which} cannot be read as text; put the password alone in that file.") from None


def _tls(authority: str | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=authority and Path(authority).expanduser())
    except OSError:
        raise InputError("The URL's ca_file cannot be read; name a certificate in PEM form.") from None
