"""clingo writes a ground program only to a file."""

import os
from pathlib import Path

from pyreason.files import clear_drafts

_IN_MEMORY = hasattr(os, "memfd_create") and Path("/proc/self/fd").is_dir()


class Scratch:
    """An empty file, in memory where the system allows, so that a full or read-only disk does not matter."""

    def __init__(self) -> None:
        self.descriptors: tuple[int, ...] = ()
        """What a child process must inherit to find the file under the same path."""
        if _IN_MEMORY:
            self.descriptors = (os.memfd_create("pyreason"),)
            self.path = f"/proc/self/fd/{self.descriptors[0]}"
        else:
            import tempfile

            name = Path(tempfile.gettempdir(), "pyreason.aspif")
            clear_drafts(name)
            self.path = str(name.with_name(f".{name.name}.{os.getpid()}-{os.urandom(4).hex()}.tmp"))
            os.close(os.open(self.path, os.O_CREAT | os.O_EXCL, 0o600))

    def size(self) -> int:
        return Path(self.path).stat().st_size

    def take(self) -> str:
        """What was written. The file is left empty."""
        with Path(self.path).open("r+b") as stream:
            text = stream.read().decode(errors="replace")
            stream.truncate(0)
        return text.replace("\r\n", "\n") if os.name == "nt" else text

    def close(self) -> None:
        if self.descriptors:
            os.close(self.descriptors[0])
        else:
            Path(self.path).unlink(missing_ok=True)
