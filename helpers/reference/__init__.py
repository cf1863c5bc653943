"""The answer key. It is never installed on the import path; see `embedlab.checks.key`."""
