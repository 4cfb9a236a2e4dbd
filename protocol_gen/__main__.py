import sys

from protocol_gen.cli import main

sys.exit(main())
