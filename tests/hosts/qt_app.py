"""The smallest Qt WebEngine application: one view, showing the URL given as its argument."""

import sys

from PySide6.QtCore import QUrl
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QApplication

if __name__ == "__main__":
    application = QApplication(sys.argv[:1])
    view = QWebEngineView()
    view.resize(1280, 900)
    view.load(QUrl(sys.argv[1]))
    view.show()
    sys.exit(application.exec())
