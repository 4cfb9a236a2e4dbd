"""Routes, proxies, logs and stored logins."""
