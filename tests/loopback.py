"""The address that tests are confined to. Under Wine, multicast works only on 127.0.0.2."""

import os

ADDRESS = os.environ.get("UNIVERSALIS_TEST_LOOPBACK", "127.0.0.1")
