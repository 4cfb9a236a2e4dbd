"""Install Tesseract with Russian, and a font with Cyrillic letters, if the language is missing."""

from __future__ import annotations

from cdp_client.ocr.tesseract import installed_languages
from scripts.system import install, package_manager

PACKAGES = {
    "apt-get": ["tesseract-ocr", "tesseract-ocr-rus", "fonts-dejavu-core"],
    "dnf": ["tesseract", "tesseract-langpack-rus", "dejavu-sans-fonts"],
    "pacman": ["tesseract", "tesseract-data-eng", "tesseract-data-rus", "ttf-dejavu"],
}


def main() -> None:
    if "rus" in installed_languages():
        return
    manager = package_manager()
    if manager is None or manager not in PACKAGES:
        raise SystemExit("Install Tesseract with its Russian data, and the DejaVu fonts.")
    install(manager, PACKAGES[manager], purpose="Tesseract with Russian")


if __name__ == "__main__":
    main()
