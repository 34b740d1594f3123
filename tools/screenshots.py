"""Refresh the README's screenshots: python -m tools.screenshots"""

from tools import driving

SHOTS = {"skipgram": "skipgram?stage=7", "map": "map?word=wine", "compare": "compare"}


def main() -> None:
    with driving.server() as (address, _), driving.chromium() as browser:
        page = driving.new_page(browser)
        for name, path in SHOTS.items():
            page.goto(f"{address}/{path}")
            driving.settle(page, 600)
            page.screenshot(path=driving.ROOT / "docs" / "images" / f"{name}.png")


if __name__ == "__main__":
    main()
