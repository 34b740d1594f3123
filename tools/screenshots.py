"""Refresh the README's screenshots: python -m tools.screenshots"""

from embedcore.context.loading import PRETRAINED_ENCODERS
from tools import driving

SHOTS = {"home": "?word=violin", "skipgram": "skipgram?stage=7", "map": "map?word=wine", "compare": "compare"}
SHOTS |= {"context": "context?view=layers", "chinese": "skipgram?stage=7&examples=zh&lang=zh"}


def main() -> None:
    PRETRAINED_ENCODERS["distilbert"].fetch(lambda done: None)
    with driving.server() as (address, _), driving.chromium() as browser:
        page = driving.new_page(browser)
        page.emulate_media(reduced_motion="reduce")  # or Home would be replaying its run
        for name, path in SHOTS.items():
            page.goto(f"{address}/{path}")
            driving.settle(page, 600)
            page.screenshot(path=driving.ROOT / "docs" / "images" / f"{name}.png")


if __name__ == "__main__":
    main()
