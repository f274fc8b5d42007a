from playwright.sync_api import expect

expect.set_options(timeout=60_000)  # Its own 5 seconds are too few for a busy machine.
