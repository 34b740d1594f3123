import sys

from embedcore.cli import main

sys.exit(main())
