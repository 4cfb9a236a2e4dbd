"""The background process that holds a browser's connection, refs and dialogs between commands."""
