"""compress_images beside ImageMagick, on the same photos at the same quality."""

import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from harness.made_up import photo, picture
from measure import Row, Stage, carded_ms
from PIL import Image, ImageChops, ImageStat

PHOTOS = 50
SIZE = (4000, 3000)
QUALITY = 80


def error_of(result: Path, original: Path) -> float:
    return sum(ImageStat.Stat(ImageChops.difference(Image.open(result), Image.open(original))).rms)


def rows(stage: Stage) -> Iterator[Row]:
    with stage.agent() as (daemon, client):
        first = photo(daemon.home / "0.jpg", image=picture(SIZE), quality=92)
        files = [str(first), *(str(shutil.copy(first, daemon.home / f"{n}.jpg")) for n in range(1, PHOTOS))]

        theirs = stage.folder / "mogrify"
        theirs.mkdir()
        start = time.perf_counter()
        subprocess.run(["mogrify", "-path", theirs, "-quality", str(QUALITY), *files], check=True)
        peer = time.perf_counter() - start

        options, replies = {"quality": QUALITY}, []
        ours = carded_ms(
            stage, lambda: replies.append(client.call("run_tool", tool="compress_images", files=files, options=options))
        )
        output = Path(replies[0].structured["output"])

        mine, other = output / first.name, theirs / first.name
        assert mine.stat().st_size < 1.05 * other.stat().st_size, "ours must be as small"
        assert error_of(mine, first) < 1.05 * error_of(other, first), "ours must be as faithful"
        yield Row(f"compress_images, {PHOTOS} photos of 12 MP", ours, {"mogrify": 1000 * peer}, times_better=2)
