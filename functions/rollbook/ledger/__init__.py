"""What may be written to a campaign's log, and what each entry changes. No I/O.

Each kind of entry is one class in `kinds`. The service drafts and applies entries to write the
log, the verifier does both again to check it, and a restore applies them to rebuild the state.
"""
